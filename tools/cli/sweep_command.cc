#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <optional>
#include <set>

#include "tools/cli/commands.h"
#include "tools/report/html/report.h"
#include "tools/report/output_file.h"
#include "tools/report/sweep_writer.h"
#include "tools/scenario/scenario_reader.h"
#include "tools/scenario/text_file.h"
#include "tools/study/fingerprint.h"
#include "tools/study/slurm.h"
#include "tools/study/worker_pool.h"

namespace hcclsim {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxProblemsShown = 10;

fs::path StateFolder(const Arguments& arguments) {
  if (const Field state = arguments["--state"]) return state.Path();
  const fs::path scenario = fs::absolute(arguments["SCENARIO"].Path()).lexically_normal();
  const std::string name = fmt::format("hcclsim/{:016x}", HashText(scenario.string()));
  for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", ""), std::pair("HOME", ".cache")}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && fs::path(folder).is_absolute()) return fs::path(folder) / below / name;
  }
  return "." + name;
}

GridSource SourceOf(const Arguments& arguments) {
  GridSource source{.path = arguments["SCENARIO"].Path(),
                    .overrides = arguments.All("--set"),
                    .variations = arguments.All("--vary"),
                    .plugins = arguments.All("--plugin")};
  source.text = ReadTextFile(source.path, kMaxYamlBytes);
  if (const Field seeds = arguments["--seeds"])
    source.variations.push_back(fmt::format("seed=1..{}", seeds.Integer(1, kMaxSweepPoints)));
  return source;
}

SweepResult Complete(Sweep sweep, const Arguments& arguments) {
  const bool on_slurm = static_cast<bool>(arguments["--slurm"]);
  if (const Field option = arguments["--sbatch"]; option && !on_slurm) option.Fail("goes with --slurm");
  const Field jobs = arguments["--jobs"];
  const unsigned count =
      on_slurm ? (jobs ? jobs.Count(1, kMaxSlurmTasks) : kDefaultSlurmTasks) : WorkersOf(jobs);

  if (sweep.grid().drops_expectation())
    std::cerr << "hcclsim: note: `expect` is about the scenario's own values, so the sweep leaves it out\n";
  const std::vector<size_t> left = sweep.Resume();
  if (const size_t all = sweep.grid().size(); left.size() < all) {
    std::cerr << fmt::format("hcclsim: note: reusing {} of {} points from {}\n", all - left.size(), all,
                             sweep.journal().folder().string());
  }
  if (on_slurm) {
    RunOnSlurm(sweep, left, count, arguments.All("--sbatch"));
  } else {
    sweep.Run(left, count);
  }
  return std::move(sweep).Finish();
}

// Returns how many points failed.
size_t ReportProblems(const SweepResult& result) {
  std::set<std::string> warned;
  size_t failed = 0;
  for (const SweepPoint& point : result.points) {
    for (const std::string& warning : point.trial.warnings) {
      if (warned.insert(warning).second) std::cerr << "hcclsim: warning: " << warning << '\n';
    }
    if (!point.trial.Passed() && ++failed <= kMaxProblemsShown)
      std::cerr << "hcclsim: " << DescribePoint(result, point) << ": " << point.trial.Problem() << '\n';
  }
  if (failed > kMaxProblemsShown)
    std::cerr << fmt::format("hcclsim: {} points failed; --format json has every message\n", failed);
  return failed;
}

// Workers keep no timelines, so the one point that is shown in detail runs again here.
void WriteReport(OutputFile& report, const SweepResult& result, const Grid& grid, NetworkKind network) {
  std::optional<Detail> slowest;
  if (const std::optional<size_t> point = SlowestPoint(result))
    slowest = RunInDetail(ReadScenario(grid.DocumentAt(*point)), {.simulation = {.network = network}});
  WriteSweepReport(report.stream(), result, slowest);
  report.Commit();
}

ExitStatus Run(const Arguments& arguments) {
  if (const Field task = arguments["--slurm-task"]) {
    RunSlurmTask(arguments["SCENARIO"].Path(), task.Count(0, kMaxSlurmTasks), WorkersOf(arguments["--jobs"]));
    return ExitStatus::kSuccess;
  }
  const auto format = arguments["--format"].Choice<Format>(kFormatNames);
  const auto network = arguments["--network"].Choice<NetworkKind>(kNetworkNames);
  const GridSource source = SourceOf(arguments);
  std::optional<OutputFile> report;
  if (const Field path = arguments["--report"]) report.emplace(path.Path());
  Journal journal(StateFolder(arguments), static_cast<bool>(arguments["--fresh"]));
  const SweepResult result = Complete(Sweep(source, network, journal), arguments);
  WriteSweep(std::cout, result, format, static_cast<bool>(arguments["--each-seed"]));
  if (report) WriteReport(*report, result, Grid(source), network);
  return ReportProblems(result) == 0 ? ExitStatus::kSuccess : ExitStatus::kFailed;
}

}  // namespace

Command SweepCommand() {
  return {.name = "sweep",
          .summary = "Run a scenario over a grid of values and seeds",
          .options =
              {{.names = "SCENARIO", .help = "A scenario file", .required = true},
               {.names = "--vary", .value = "KEY.PATH=A,B,C", .help = "Sweep this key too", .repeats = true},
               {"--seeds", "N", "Sweep the seeds 1 to N"},
               SetOption(),
               PluginOption(),
               FormatOption(),
               {"--each-seed", "", "A line for every seed, in place of mean and tail"},
               ReportOption(),
               NetworkOption(),
               JobsOption(),
               {"--state", "FOLDER", "Where finished points are kept; under ~/.cache/hcclsim by default"},
               {"--fresh", "", "Forget the points that are kept there"},
               {"--slurm", "", "Run as a Slurm job array of --jobs tasks"},
               {.names = "--sbatch",
                .value = "OPTION",
                .help = "For sbatch, as in --sbatch=--time=10",
                .repeats = true},
               {"--slurm-task", "N", "What a task of that array runs"}},
          .run = Run};
}

}  // namespace hcclsim
