#include <iostream>
#include <optional>

#include "tools/cli/commands.h"
#include "tools/cli/messages.h"
#include "tools/report/output_file.h"
#include "tools/report/result_writer.h"
#include "tools/scenario/scenario_reader.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

ExitStatus Run(const Arguments& arguments) {
  const auto format = arguments["--format"].Choice<Format>(kFormatNames);
  RunOptions options{.simulation = {.network = arguments["--network"].Choice<NetworkKind>(kNetworkNames)},
                     .data = static_cast<bool>(arguments["--data"])};
  options.why = static_cast<bool>(arguments["--why"]);
  if (options.why && format == Format::kCsv)
    arguments["--why"].Fail("expected --format table or json with it");

  const Scenario scenario =
      LoadScenario(arguments["SCENARIO"].Path(), arguments.All("--set"), arguments.All("--plugin"));
  WriteWarnings(scenario, "run");

  std::optional<OutputFile> trace;
  if (const Field path = arguments["--trace"]) options.trace = &trace.emplace(path.Path()).stream();
  const Result result = RunScenario(scenario, options);
  if (trace) trace->Commit();

  WriteResult(std::cout, result, format, static_cast<bool>(arguments["--explain"]));
  if (format == Format::kCsv) std::cerr << "hcclsim: trust: " << result.trust.Line() << '\n';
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
                      {"--data", "", "Move real bytes, verify every output and measure its rounding"}},
          .run = Run};
}

}  // namespace hcclsim
