#include <gmock/gmock.h>

#include <set>

#include "refusal.h"

namespace hcclsim {
namespace {

using WordSet = std::set<std::string>;

// JSON is YAML.
Field Schema(const std::string& path) {
  return Field::Load(HCCLSIM_SOURCE_DIR "/scenarios/schema/scenario.schema.json").Nearest(path);
}

// The keys of a map, or the items of a list.
WordSet Listed(const Field& field) {
  WordSet words;
  if (field.IsMap()) {
    for (const auto& entry : field.Entries()) words.insert(entry.first);
  } else {
    for (const Field& item : field.Items()) words.insert(item.Text());
  }
  return words;
}

// What the reader offers in place of the `zzz` in a scenario.
WordSet Offered(const std::string& yaml) {
  const std::string message = RefusalOf([&] { ScenarioOf(yaml); });
  const std::vector<std::string_view> words = Split(Split(message, ':').back(), ',');
  return {words.begin(), words.end()};
}

TEST(Schema, ListsTheKeysAndWordsThatTheReaderTakes) {
  for (const auto& [path, yaml] : {
           std::pair("properties", "zzz: 1"),
           {"properties.expect.properties", "{chip: a2, expect: {zzz: 1}}"},
           {"properties.expect.properties.error.anyOf.0.enum", "{chip: a2, expect: {error: zzz}}"},
           {"properties.faults.items.properties", "{chip: a2, faults: [{zzz: 1}]}"},
           {"definitions.chip_name.examples", "chip: zzz"},
           {"definitions.profile.properties", "chip: {base: a2, zzz: 1}"},
           {"definitions.profile.properties.nic.properties", "chip: {base: a2, nic: {zzz: 1}}"},
           {"definitions.profile.properties.mesh.properties", "chip: {base: a2, mesh: {zzz: 1}}"},
           {"definitions.profile.properties.switch.properties", "chip: {base: a2, switch: {zzz: 1}}"},
           {"definitions.profile.properties.expansion.propertyNames.enum",
            "chip: {base: a2, expansion: {zzz: 1}}"},
           {"definitions.link_type.enum", "chip: {base: a2, nic: {type: zzz}}"},
           {"definitions.step.properties.op.enum", "{chip: a2, workload: [{op: zzz}]}"},
           {"definitions.step.properties.dtype.enum", "{chip: a2, workload: [{op: reduce, dtype: zzz}]}"},
           {"definitions.step.properties.reduce.enum", "{chip: a2, workload: [{op: reduce, reduce: zzz}]}"},
       }) {
    EXPECT_EQ(Listed(Schema(path)), Offered(yaml)) << path;
  }
}

TEST(Schema, ListsTheKeysOfEveryOp) {
  WordSet keys;
  for (const std::string& op : Listed(Schema("definitions.step.properties.op.enum"))) {
    keys.merge(Offered("{chip: a2, workload: [{zzz: 1, op: " + op + "}]}"));
  }
  EXPECT_EQ(Listed(Schema("definitions.step.properties")), keys);
}

}  // namespace
}  // namespace hcclsim
