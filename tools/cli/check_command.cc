#include "tools/cli/check_all.h"
#include "tools/cli/commands.h"
#include "tools/cli/messages.h"
#include "tools/msccl/msccl_reader.h"
#include "tools/msccl/msccl_scenario.h"
#include "tools/report/result_writer.h"
#include "tools/scenario/algorithm_reader.h"
#include "tools/scenario/scenario_reader.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

Scenario ScenarioToCheck(const Arguments& arguments) {
  if (!arguments["SCENARIO"]) arguments["SCENARIO"].Fail("missing; expected a scenario file, or --all");
  for (const char* flag : {"--ranks", "--algorithm", "--op", "--chip"}) {
    if (arguments[flag]) arguments[flag].Fail("goes with --all; a scenario is changed with --set");
  }
  const std::string path = arguments["SCENARIO"].Path();
  const Field document = msccl::IsFileName(path) ? msccl::ScenarioFor(path) : Field::Load(path);
  return ReadScenario(
      WithPlugins(ApplyOverrides(document, arguments.All("--set")), arguments.All("--plugin")));
}

ExitStatus Check(const Arguments& arguments) {
  if (arguments["--all"]) {
    if (arguments["SCENARIO"]) arguments["--all"].Fail("makes its own calls; expected no scenario");
    return CheckAll(arguments);
  }
  const auto format = arguments["--format"].Choice<Format>(kFormatNames);
  const Scenario scenario = ScenarioToCheck(arguments);
  WriteWarnings(scenario, "check");
  const Result result = RunScenario(scenario, {.prove = true});
  WriteResult(std::cout, result, format, /*explain=*/false);
  if (format == Format::kCsv) WriteTrust(result);
  WriteErrors(result.errors);
  if (result.passed) return ExitStatus::kSuccess;
  std::cerr << "hcclsim: to reproduce: hcclsim check " << ShellArgument(arguments["SCENARIO"].Text())
            << Repeated(arguments, {"--plugin", "--set"}) << '\n';
  return ExitStatus::kFailed;
}

}  // namespace

Command CheckCommand() {
  return {
      .name = "check",
      .summary = "Prove a scenario, or every algorithm, right under every schedule",
      .options = {{.names = "SCENARIO", .help = "A scenario file, or an MSCCL XML file"},
                  FormatOption(),
                  SetOption(),
                  PluginOption(),
                  {"--all", "", "Check algorithms over ops, rank counts and awkward sizes"},
                  {"--ranks", "2-64", "With --all: the rank counts (default 2-16)"},
                  {.names = "--algorithm",
                   .value = "NAME[,NAME...]",
                   .help =
                       "With --all: only this one, with a name for each level; `default` is HCCL's choice",
                   .repeats = true},
                  {"--op", "OP", "With --all: only this op"},
                  {"--chip", "CHIP", "With --all: the chip (default ideal)"}},
      .run = Check};
}

}  // namespace hcclsim
