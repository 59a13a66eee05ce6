#include <iostream>

#include "tools/cli/commands.h"
#include "tools/report/tuning_writer.h"
#include "tools/scenario/scenario_reader.h"
#include "tools/study/worker_pool.h"

namespace hcclsim {
namespace {

ExitStatus Run(const Arguments& arguments) {
  const auto format = arguments["--format"].Choice<Format>(kFormatNames);
  const TuneOptions options{.workers = WorkersOf(arguments["--jobs"]),
                            .seeds = arguments["--seeds"].Count(2, 1000),
                            .max_memory = arguments["--max-memory"].Size()};
  const Scenario scenario =
      LoadScenario(arguments["SCENARIO"].Path(), arguments.All("--set"), arguments.All("--plugin"));
  for (const std::string& warning : scenario.warnings) std::cerr << "hcclsim: warning: " << warning << '\n';
  if (const Field sweep = scenario.document["sweep"])
    std::cerr << "hcclsim: note: " << sweep.Place()
              << ": `tune` leaves this out, and tunes the scenario's own values\n";
  const Tuning tuning = Tune(scenario, options);
  WriteTuning(std::cout, tuning, format);
  for (const Failure& error : tuning.errors)
    std::cerr << "hcclsim: the job fails with HCCL's defaults: " << Title(error) << ": " << error.message
              << '\n';
  return tuning.errors.empty() ? ExitStatus::kSuccess : ExitStatus::kFailed;
}

}  // namespace

Command TuneCommand() {
  return {
      .name = "tune",
      .summary = "Find the best HCCL_ALGO, HCCL_BUFFSIZE and queue pairs for a scenario",
      .options = {{.names = "SCENARIO", .help = "A scenario file", .required = true},
                  FormatOption(),
                  SetOption(),
                  PluginOption(),
                  {"--max-memory", "SIZE", "The most that a device's staging buffers may take", "4GiB"},
                  {"--seeds", "N", "To search on, if the seed matters; twice as many check the result", "8"},
                  JobsOption()},
      .run = Run};
}

}  // namespace hcclsim
