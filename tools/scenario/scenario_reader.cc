#include "tools/scenario/scenario_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "hccl_core/config/environment.h"
#include "models/outcome.h"
#include "tools/scenario/algorithm_reader.h"
#include "tools/scenario/chip_reader.h"
#include "tools/scenario/chip_record.h"
#include "tools/scenario/fabric_reader.h"
#include "tools/scenario/fault_reader.h"
#include "tools/scenario/placement_reader.h"
#include "tools/scenario/quantity.h"
#include "tools/scenario/workload_reader.h"

namespace hcclsim {
namespace {

constexpr auto kKeys = std::to_array<std::string_view>(
    {"format", "name", "chip", "servers", "devices_per_server", "servers_per_superpod", "rank_table",
     "topology_file", "fabric", "env", "groups", "workload", "faults", "expect", "sweep", "seed", "plugins"});
constexpr double kDefaultTolerance = 0.01;

std::string_view FirstKey(std::string_view path) { return path.substr(0, path.find_first_of(".[")); }

hccl::Settings ReadEnvironment(const Field& env, hccl::DevType family) {
  const std::vector<std::string_view> known = hccl::KnownVariables();
  std::vector<hccl::EnvironmentVariable> variables;
  for (const auto& [name, value] : env.Entries()) {
    const auto index = FindWord(name, known);
    if (!index) {
      const auto nearest = NearestWord(name, known);
      value.Fail("EI0001: not one of HCCL's variables" +
                 (nearest ? "; did you mean " + Quote(*nearest) + "?" : ""));
    }
    if (value) variables.push_back({std::string(known[*index]), value.Text()});
  }
  try {
    return hccl::ParseSettings(variables, family);
  } catch (const hccl::EnvironmentError& error) {
    env.Nearest(error.variable()).Fail(error.what());
  }
}

std::string ReadExpectedError(const Field& field) {
  const std::string text = Fold(field.Text());
  if (!text.starts_with("ei")) return std::string(kFailureKindNames[field.Choice(kFailureKindNames)]);
  if (text.size() != 6 || text.find_first_not_of("0123456789", 2) != std::string::npos) {
    field.Fail("expected a code of four digits, such as EI0002");
  }
  return "EI" + text.substr(2);
}

Expectation ReadExpectation(const Field& field) {
  field.AllowKeys({"time", "within", "min_time", "max_time", "error"});
  Expectation expectation;
  if (const Field time = field["time"]) expectation.time = time.Time();
  if (const Field time = field["min_time"]) expectation.min_time = time.Time();
  if (const Field time = field["max_time"]) expectation.max_time = time.Time();
  if (const Field error = field["error"]) expectation.error = ReadExpectedError(error);

  const bool timed = expectation.time || expectation.min_time || expectation.max_time;
  if (timed != expectation.error.empty())
    field.Fail("expected either an error, or time, min_time or max_time");
  if (expectation.min_time > expectation.max_time.value_or(Duration::Never())) {
    field["min_time"].Fail("expected a time up to max_time");
  }
  const Field within = field["within"];
  if (within && !expectation.time) within.Fail("goes with time, and there is none");
  if (within && !within.IsPercentage()) {
    if (Trim(within.Text()).find_last_of("0123456789") + 1 == Trim(within.Text()).size()) {
      within.Fail("has no unit; expected a percentage such as 2%, or a time such as 5us");
    }
    expectation.within = within.Time();
  } else if (expectation.time) {
    const double fraction = within ? within.Percentage() : kDefaultTolerance;
    expectation.within = Duration::FromPicoseconds(static_cast<double>(expectation.time->ps) * fraction);
  }
  return expectation;
}

void CheckSweep(const Field& sweep) {
  for (const auto& [path, values] : sweep.Entries()) {
    const std::string_view key = FirstKey(path);
    if (!FindWord(key, kKeys))
      values.Fail(fmt::format("unknown key {}; {}", Quote(key), Suggest(key, kKeys)));
    if (values.IsScalar() && values.Text().find("..") != std::string::npos) continue;
    if (values.Items().empty()) values.Fail("expected a list of at least one value");
  }
}

}  // namespace

Field Override(const Field& document, std::string_view path, const Field& value) {
  const Field chip = document["chip"];
  if (FirstKey(path) == path || Fold(FirstKey(path)) != "chip" || !chip.IsScalar())
    return document.With(path, value);
  return document.With("chip", Field::Absent("chip")).With("chip.base", chip).With(path, value);
}

Field ApplyOverrides(Field document, const std::vector<std::string>& overrides) {
  for (const std::string_view assignment : overrides) {
    const std::string origin = "--set " + Quote(assignment);
    const size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) throw InputError(origin + ": expected key.path=value");
    const std::string_view value = Trim(assignment.substr(equals + 1));
    // Most likely a shell variable that was not set.
    if (value.empty()) throw InputError(origin + ": expected a value; null removes a key");
    document = Override(document, Trim(assignment.substr(0, equals)), Field::ParseInline(value, origin));
  }
  return document;
}

Scenario LoadScenario(const std::string& path, const std::vector<std::string>& overrides,
                      const std::vector<std::string>& plugins) {
  return ReadScenario(WithPlugins(ApplyOverrides(Field::Load(path), overrides), plugins));
}

Scenario ReadScenario(const Field& document) {
  if (!document) document.Fail("the scenario is empty; expected keys such as chip, servers and workload");
  if (const Field format = document["format"]; format && format.Integer() != 1) {
    format.Fail("this version of hcclsim reads format 1 only");
  }
  document.AllowKeys(kKeys);
  Scenario scenario{.document = document};
  if (const Field name = document["name"]) scenario.name = name.Text();

  ClusterSpec& cluster = scenario.cluster;
  cluster.chip = ReadChip(document["chip"]);
  scenario.chip_record = std::make_shared<const ChipRecord>(ReadChipRecord(document["chip"]));
  ReadPlacements(document, cluster, scenario.warnings);
  cluster.fabric = ReadFabric(document["fabric"], cluster.chip);
  for (const Field& fault : document["faults"].Items()) cluster.faults.push_back(ReadFault(fault, cluster));
  if (const Field seed = document["seed"]) cluster.seed = seed.Integer();

  scenario.settings = ReadEnvironment(document["env"], cluster.chip.family);
  ReadPlugins(scenario);
  ReadWorkload(scenario);
  if (const Field expect = document["expect"]) scenario.expectation = ReadExpectation(expect);
  CheckSweep(document["sweep"]);
  return scenario;
}

}  // namespace hcclsim
