#include "tools/scenario/chip_record.h"

#include <fmt/core.h>

#include <filesystem>

#include "tools/scenario/chip_reader.h"
#include "tools/scenario/quantity.h"

namespace hcclsim {
namespace {

std::string TextOf(Duration value) { return MicrosecondsText(value) + "us"; }
std::string TextOf(double value) { return fmt::format("{:.10g}%", value * 100); }
std::string TextOf(uint32_t value) { return std::to_string(value); }
std::string TextOf(bool value) { return value ? "true" : "false"; }
std::string TextOf(LinkType value) { return std::string(kLinkTypeNames[static_cast<size_t>(value)]); }

std::string TextOf(Bandwidth value) {
  return value == Bandwidth::Unlimited() ? "unlimited"
                                         : fmt::format("{:.10g}GB/s", value.bytes_per_second / 1e9);
}

// One value, or a list whose least and greatest are the ends.
Extent ReadExtent(const Field& field, bool is_size) {
  Extent extent;
  for (const Field& end : field.OneOrMore()) extent.Include(is_size ? end.Size() : end.Integer());
  if (extent.least > extent.most) field.Fail("missing; expected [least, most]");
  return extent;
}

template <typename Enum>
std::set<Enum> ReadSet(const Field& field, Words names) {
  std::set<Enum> items;
  for (const Field& item : field.OneOrMore()) items.insert(item.Choice<Enum>(names));
  return items;
}

std::string TextOrNothing(const Field& field) { return field ? field.Text() : ""; }

MeasuredRegime ReadRegime(const Field& field) {
  field.AllowKeys(
      {"source", "timings", "median_error", "ranks", "servers", "bytes", "ops", "expansion", "host_time"});
  return {.source = TextOrNothing(field["source"]),
          .timings = field["timings"].Integer(1),
          .median_error = field["median_error"].Percentage(),
          .ranks = ReadExtent(field["ranks"], false),
          .servers = ReadExtent(field["servers"], false),
          .bytes = ReadExtent(field["bytes"], true),
          .ops = ReadSet<hccl::Op>(field["ops"], hccl::kOpNames),
          .expansions = ReadSet<hccl::Expansion>(field["expansion"], hccl::kExpansionNames),
          .host_time = field["host_time"].Bool()};
}

// A value that a layer sets loses the source that its base gave.
void ReadSources(const Field& layer, bool has_base, Words keys, std::map<std::string, std::string>& sources) {
  for (const std::string_view key : keys) {
    Field value = layer;
    for (const std::string_view part : Split(key, '.')) value = value[part];
    if (value && has_base)
      sources[std::string(key)] = "set in " + std::filesystem::path(value.source_name()).filename().string();
  }
  layer["sources"].AllowKeys(keys);
  for (const auto& [key, source] : layer["sources"].Entries()) {
    if (source) sources[std::string(keys[*FindWord(key, keys)])] = source.Text();
  }
}

std::vector<std::string> Differences(const ChipProfile& measured, const ChipProfile& chip) {
  std::vector<std::string> keys;
  if (measured.family != chip.family) keys.emplace_back("family");
  if (measured.mesh.has_value() != chip.mesh.has_value()) keys.emplace_back("mesh");
  if (measured.server_switch.has_value() != chip.server_switch.has_value()) keys.emplace_back("switch");
  const auto before = ValueTextsOf(measured);
  for (const auto& [key, text] : ValueTextsOf(chip)) {
    const auto old = before.find(key);
    // How many devices a server has shows in the ranks of a result.
    if (old != before.end() && old->second != text && !key.ends_with("devices_per_server"))
      keys.push_back(key);
  }
  return keys;
}

}  // namespace

std::map<std::string, std::string> ValueTextsOf(ChipProfile chip) {
  std::map<std::string, std::string> texts;
  for (const ChipParameter& parameter : ParametersOf(chip))
    texts[parameter.key] = std::visit([](const auto* value) { return TextOf(*value); }, parameter.value);
  return texts;
}

ChipRecord ReadChipRecord(const Field& chip) {
  ChipProfile whole{.mesh = MeshWiring{}, .server_switch = SwitchWiring{}};
  const std::vector<ChipParameter> parameters = ParametersOf(whole);
  std::vector<std::string_view> keys;
  keys.reserve(parameters.size());
  for (const ChipParameter& parameter : parameters) keys.emplace_back(parameter.key);

  const std::vector<Field> layers = LayersOf(chip);
  ChipRecord record;
  Field merged = layers.front();
  std::optional<Field> as_measured;
  for (const Field& layer : layers) {
    merged = layer.MergedOver(merged);
    ReadSources(layer, &layer != layers.data(), keys, record.sources);
    if (layer["measured"]) as_measured = merged;
    // A profile with a name of its own does not answer to those of its base.
    if (layer["name"] || layer["aliases"]) record.aliases.clear();
    for (const Field& alias : layer["aliases"].Items()) record.aliases.push_back(alias.Text());
  }
  record.description = TextOrNothing(merged["description"]);
  record.note = TextOrNothing(merged["note"]);
  if (!merged["measured"]) return record;
  record.measured = ReadRegime(merged["measured"]);
  if (!layers.back()["measured"]) record.overridden = Differences(ReadChip(*as_measured), ReadChip(merged));
  return record;
}

}  // namespace hcclsim
