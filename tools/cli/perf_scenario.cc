#include "tools/cli/perf_scenario.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "hccl_core/config/environment.h"
#include "tools/scenario/algorithm_reader.h"
#include "tools/scenario/scenario_reader.h"
#include "tools/study/perf.h"

namespace hcclsim {
namespace {

using hccl::Op;
using Warnings = std::vector<std::string>;

Field ReadCluster(const Arguments& arguments, Warnings& warnings) {
  Field document = Field::Absent("perf");
  if (const Field path = arguments["--scenario"]) {
    document = Field::Load(path.Path());
    for (const std::string_view key : {"workload", "expect", "sweep"}) {
      if (!document[key]) continue;
      warnings.push_back(document[key].Place() + ": `perf` leaves this out, and takes only the cluster");
      document = document.With(key, Field::Absent("perf"));
    }
  }
  for (const auto& [flag, key] : {std::pair("--chip", "chip"), std::pair("--servers", "servers"),
                                  std::pair("--npus", "devices_per_server")}) {
    if (const Field value = arguments[flag]) document = document.With(key, value);
  }
  return document;
}

Field WithShellVariables(Field document, Warnings& warnings) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    const std::string name(assignment.substr(0, assignment.find('=')));
    const std::string value(assignment.substr(std::min(name.size() + 1, assignment.size())));
    if (value.empty()) continue;
    if (hccl::IsKnownVariable(name)) {
      document = document.With("env." + name, Field::Literal(value, "the shell"));
    } else if (name.starts_with("HCCL_")) {
      const auto nearest = NearestWord(name, hccl::KnownVariables());
      warnings.push_back("the shell: " + Quote(name) + " is not one of HCCL's variables, and has no effect" +
                         (nearest ? "; did you mean " + Quote(*nearest) + "?" : ""));
    }
  }
  return document;
}

Field WithAccelerator(const Field& document, const Field& flag) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"default", "host_ts", "aicpu", "aicpu_ts", "aiv", "aiv_only", "ccu_ms", "ccu_sched"});
  constexpr std::array<const char*, kNames.size()> kModes = {"",    "HOST_TS", "AI_CPU", "AI_CPU",
                                                             "AIV", "AIV",     "CCU_MS", "CCU_SCHED"};
  const size_t choice = flag.Choice(kNames);
  if (choice == 0) return document;
  return document.With("env.HCCL_OP_EXPANSION_MODE", Field::Literal(kModes[choice], flag.Place()));
}

Field ReadStep(const Arguments& arguments, Warnings& warnings) {
  const Op op = ReadBenchmarkOp(arguments["OP"]);
  const std::string name(Name(op));
  Field step =
      Field::ParseInline("{count: 1, op: " + name + "}", "perf").With("dtype", arguments["--datatype"]);
  for (const auto& [flag, key, applies] :
       {std::tuple("--op", "reduce", Reduces(op)), std::tuple("--root", "root", HasRoot(op))}) {
    const Field value = arguments[flag];
    if (value && applies) step = step.With(key, value);
    if (value && !applies) warnings.push_back(value.Place() + ": has no effect on " + name);
  }
  if (const Field algorithm = arguments["--algorithm"]) {
    size_t level = 0;
    for (const std::string& each : LevelsOf(algorithm.Text())) {
      step = step.With("algorithm." + std::to_string(level++), Field::Literal(each, algorithm.Place()));
    }
  }
  return step;
}

}  // namespace

Scenario ReadPerfScenario(const Arguments& arguments) {
  Warnings warnings;
  Field document = WithShellVariables(ReadCluster(arguments, warnings), warnings);
  document = ApplyOverrides(WithAccelerator(document, arguments["--accelerator"]), arguments.All("--set"));
  document = WithPlugins(document, arguments.All("--plugin"));
  if (!document["chip"]) arguments["--chip"].Fail("missing; expected a chip such as a2, or --scenario");
  for (const std::string_view key : {"workload", "expect", "sweep"}) {
    if (document[key]) document[key].Fail("`perf` makes its own calls; expected a key of the cluster");
  }
  Scenario scenario = ReadScenario(document.With("workload.0", ReadStep(arguments, warnings)));
  scenario.warnings.insert(scenario.warnings.end(), warnings.begin(), warnings.end());
  return scenario;
}

}  // namespace hcclsim
