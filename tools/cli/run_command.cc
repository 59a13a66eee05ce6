#include <iostream>
#include <optional>

#include "tools/cli/commands.h"
#include "tools/cli/messages.h"
#include "tools/report/html/report.h"
#include "tools/report/output_file.h"
#include "tools/report/result_writer.h"
#include "tools/scenario/scenario_reader.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

Scenario Load(const std::string& path, const std::vector<std::string>& overrides,
              const Arguments& arguments) {
  Scenario scenario = LoadScenario(path, overrides, arguments.All("--plugin"));
  WriteWarnings(scenario, "run");
  return scenario;
}

Result RunWithReport(const Scenario& scenario, const RunOptions& options, const Arguments& arguments) {
  OutputFile report(arguments["--report"].Path());
  std::vector<Alternative> others;
  for (const std::string& path : arguments.All("--compare"))
    others.push_back(
        {path, RunInDetail(Load(path, {}, arguments), {.simulation = options.simulation}).trial});
  Detail job = RunInDetail(scenario, options);
  std::string label = arguments["SCENARIO"].Text();
  for (const std::string& change : arguments.All("--set")) label += " " + change;
  WriteRunReport(report.stream(), job, label, others);
  report.Commit();
  if (!options.why) job.trial.result.why = nullptr;
  return job.trial.result;
}

ExitStatus Run(const Arguments& arguments) {
  const auto format = arguments["--format"].Choice<Format>(kFormatNames);
  RunOptions options{.simulation = {.network = arguments["--network"].Choice<NetworkKind>(kNetworkNames)},
                     .data = static_cast<bool>(arguments["--data"])};
  options.why = static_cast<bool>(arguments["--why"]);
  if (options.why && format == Format::kCsv)
    arguments["--why"].Fail("expected --format table or json with it");
  if (const Field other = arguments["--compare"]; other && !arguments["--report"])
    other.Fail("goes with --report");

  const Scenario scenario = Load(arguments["SCENARIO"].Path(), arguments.All("--set"), arguments);

  std::optional<OutputFile> trace;
  if (const Field path = arguments["--trace"]) options.trace = &trace.emplace(path.Path()).stream();
  const Result result =
      arguments["--report"] ? RunWithReport(scenario, options, arguments) : RunScenario(scenario, options);
  if (trace) trace->Commit();

  WriteResult(std::cout, result, format, static_cast<bool>(arguments["--explain"]));
  if (format == Format::kCsv) WriteTrust(result);
  WriteErrors(result.errors);
  return result.passed ? ExitStatus::kSuccess : ExitStatus::kFailed;
}

}  // namespace

Command RunCommand() {
  return {.name = "run",
          .summary = "Simulate a scenario",
          .options = {{.names = "SCENARIO", .help = "A scenario file", .required = true},
                      FormatOption(),
                      SetOption(),
                      PluginOption(),
                      NetworkOption(),
                      {"--explain", "", "Say why each algorithm ran"},
                      {"--why", "", "Say where the time went, and what held the job up"},
                      {"--trace", "FILE", "Write a trace that Perfetto opens"},
                      ReportOption(),
                      {.names = "--compare",
                       .value = "SCENARIO",
                       .help = "Set another scenario beside this one in the report",
                       .repeats = true},
                      {"--data", "", "Move real bytes, verify every output and measure its rounding"}},
          .run = Run};
}

}  // namespace hcclsim
