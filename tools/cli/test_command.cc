#include <algorithm>
#include <iostream>
#include <optional>

#include "tools/cli/commands.h"
#include "tools/report/output_file.h"
#include "tools/report/suite_writer.h"
#include "tools/study/worker_pool.h"

namespace hcclsim {
namespace {

ExitStatus Run(const Arguments& arguments) {
  const auto format = arguments["--format"].Choice<Format>(kFormatNames);
  const SuiteOptions options{.workers = WorkersOf(arguments["--jobs"]),
                             .tolerance = arguments["--tolerance"].Percentage(),
                             .update = static_cast<bool>(arguments["--update"]),
                             .prove = !arguments["--no-proof"]};
  std::optional<OutputFile> junit;
  if (const Field path = arguments["--junit"]) junit.emplace(path.Path());

  const std::string folder = arguments["DIR"].Path();
  const std::vector<SuiteCase> cases = RunSuite(folder, options);
  for (const SuiteCase& one : cases) {
    for (const std::string& warning : one.warnings) std::cerr << "hcclsim: warning: " << warning << '\n';
  }
  if (junit) {
    WriteJUnit(junit->stream(), folder, cases);
    junit->Commit();
  }
  WriteSuite(std::cout, cases, format);
  const Verdict worst = std::ranges::max(cases, {}, &SuiteCase::verdict).verdict;
  if (worst == Verdict::kError) return ExitStatus::kBadInput;
  return worst == Verdict::kFailed ? ExitStatus::kFailed : ExitStatus::kSuccess;
}

}  // namespace

Command TestCommand() {
  return {.name = "test",
          .summary = "Hold a folder of scenarios to their expectations, a proof and stored baselines",
          .options = {{.names = "DIR",
                       .help = "A folder, with those below it; or one scenario",
                       .required = true},
                      {"--update", "", "Rewrite the baselines"},
                      {"--tolerance", "PERCENT", "How far a time may be from its baseline", "1%"},
                      {"--junit", "FILE", "Write JUnit XML"},
                      {"--no-proof", "", "Leave out the proof of correctness"},
                      FormatOption(),
                      JobsOption()},
          .run = Run};
}

}  // namespace hcclsim
