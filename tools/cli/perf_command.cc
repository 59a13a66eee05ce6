#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <optional>

#include "hccl_core/algorithms/catalog.h"
#include "hccl_core/collective/programmed_call.h"
#include "tools/cli/commands.h"
#include "tools/cli/messages.h"
#include "tools/cli/perf_scenario.h"
#include "tools/report/hccl_test_table.h"
#include "tools/report/html/report.h"
#include "tools/report/output_file.h"
#include "tools/report/result_writer.h"
#include "tools/scenario/workload_reader.h"
#include "tools/study/perf.h"

namespace hcclsim {
namespace {

void RefuseWhatIsNotModelled(const Arguments& arguments) {
  for (const auto& [flag, feature] :
       {std::pair("--zero_copy", "zero copy"), std::pair("--symmetric_memory", "symmetric memory"),
        std::pair("--nslb", "network-scale load balancing")}) {
    const Field value = arguments[flag];
    if (value.Integer(0, 1) == 1) value.Fail(fmt::format("{} is not modelled; expected 0", feature));
  }
}

SizeRange ReadSizes(const Arguments& arguments, std::vector<std::string>& warnings) {
  const Field min = arguments["--minbytes"];
  const Field max = arguments["--maxbytes"];
  SizeRange range{.min = min.Size(), .max = max.Size()};
  if (range.min == 0) min.Fail("expected at least 1 byte");
  if (range.max < range.min) max.Fail(fmt::format("{} is below --minbytes, {}", max.Text(), min.Text()));
  const Field step = arguments["--stepbytes"];
  if (step) range.step = step.Size();
  if (const Field factor = arguments["--stepfactor"]) {
    range.factor = factor.Number();
    if (*range.factor <= 1) factor.Fail("expected a factor above 1");
    if (step) warnings.push_back(step.Place() + ": has no effect beside --stepfactor");
  } else if (range.step == 0) {
    step.Fail("0 repeats the first size for ever, always with the same time; expected at least 1 byte");
  }
  return range;
}

void WarnOfOwnAlgorithm(const SizeRange& sizes, Scenario& scenario) {
  const hccl::Call& call = *scenario.steps[0].calls[0];
  const hccl::Program* program = hccl::ProgramOf(call);
  if (program == nullptr) return;
  // The reader has spoken of the size that stands in for the sweep's.
  std::erase_if(scenario.warnings, [&](const std::string& warning) {
    const std::string stale = hccl::SizeWarning(*program, scenario.steps[0].bytes);
    return !stale.empty() && warning.ends_with(stale);
  });
  const hccl::Bytes farthest = sizes.min < program->min_bytes ? sizes.min : SizesOf(sizes).back();
  if (const std::string warning = hccl::SizeWarning(*program, farthest); !warning.empty())
    scenario.warnings.push_back(warning);
  const auto is_rounded = [&](hccl::Bytes size) {
    hccl::Call plain = call;
    plain.catalog = nullptr;
    const auto ranks = static_cast<hccl::RankId>(scenario.cluster.ranks.size());
    return Resized(plain, size, ranks).count % program->count_multiple != 0;
  };
  if (std::ranges::any_of(SizesOf(sizes), is_rounded)) {
    scenario.warnings.push_back(
        fmt::format("counts are rounded up to the multiples of {} that algorithm {} needs",
                    program->count_multiple, program->name));
  }
}

PerfOptions ReadOptions(const Arguments& arguments, Scenario& scenario) {
  const auto ranks = static_cast<hccl::RankId>(scenario.cluster.ranks.size());
  const PerfOptions options{
      .sizes = Aligned(ReadSizes(arguments, scenario.warnings), scenario.steps[0].calls[0]->op, ranks),
      .iterations = arguments["--iters"].Count(1, kMaxCalls),
      .warmup_iterations = arguments["--warmup_iters"].Count(0, kMaxCalls),
      .simulation = {.network = arguments["--network"].Choice<NetworkKind>(kNetworkNames),
                     .host_time = arguments["--onlydevicetime"].Integer(0, 1) == 0},
      .check = arguments["--check"].Integer(0, 2) != 0};
  if (uint64_t{options.iterations + options.warmup_iterations} * ranks > kMaxCalls) {
    arguments["--iters"].Fail(
        fmt::format("passes the limit of {} calls (ranks x iterations, with the warm-up)", kMaxCalls));
  }
  WarnOfOwnAlgorithm(options.sizes, scenario);
  return options;
}

// Stdout is hccl_test's, so all else that a table would say goes to stderr.
void WriteNotes(const Result& result, Format format) {
  if (format == Format::kJson) return;
  WriteTrust(result);
  for (const std::string& variable : result.variables_without_effect) {
    std::cerr << "hcclsim: note: " << variable << " has no effect here\n";
  }
}

ExitStatus Perf(const Arguments& arguments) {
  const auto format = arguments["--format"].Choice<Format>(kFormatNames);
  const bool explain = static_cast<bool>(arguments["--explain"]);
  RefuseWhatIsNotModelled(arguments);
  Scenario scenario = ReadPerfScenario(arguments);
  const PerfOptions options = ReadOptions(arguments, scenario);
  for (const std::string& warning : scenario.warnings) std::cerr << "hcclsim: warning: " << warning << '\n';

  std::optional<OutputFile> report;
  if (const Field path = arguments["--report"]) report.emplace(path.Path());

  std::string reasons;
  const Result result = RunPerf(scenario, options, [&](hccl::Bytes size, const OpResult& op) {
    if (format != Format::kTable) return;
    if (size == options.sizes.min) WriteHcclTestHeader(std::cout, options);
    WriteHcclTestRow(std::cout, size, op);
    if (!std::cout.flush()) throw InputError("cannot write the result");
    reasons += fmt::format("{} bytes, {}: {}\n", size, op.algorithm, op.reason);
  });
  if (report) {
    scenario.steps[0] = AtSize(scenario.steps[0], SizesOf(options.sizes)[result.ops.size() - 1]);
    WritePerfReport(report->stream(), result, RunInDetail(scenario, {.simulation = options.simulation}));
    report->Commit();
  }
  if (format != Format::kTable) WriteResult(std::cout, result, format, explain);
  if (format == Format::kTable && explain) std::cout << '\n' << reasons;
  WriteNotes(result, format);
  for (const Failure& error : result.errors) {
    std::cerr << "hcclsim: " << Title(error) << ": " << error.message << '\n';
  }
  return result.passed ? ExitStatus::kSuccess : ExitStatus::kFailed;
}

}  // namespace

Command PerfCommand() {
  return {
      .name = "perf",
      .summary = "Sweep a collective's sizes, with hccl_test's flags and output",
      .options = {{.names = "OP",
                   .help = "A collective, such as all_reduce or alltoallv_test",
                   .required = true},
                  {"--chip", "CHIP", "A chip's name, such as a2, or a profile file"},
                  {"--servers", "N", "Servers (default: 1)"},
                  {"-p,--npus", "N", "Devices per server (default: the chip's full server)"},
                  {"--scenario", "FILE", "Take the cluster from a scenario file"},
                  SetOption(),
                  {"-b,--minbytes", "SIZE", "The first size", "64M"},
                  {"-e,--maxbytes", "SIZE", "The last size", "64M"},
                  {"-i,--stepbytes", "SIZE", "The step between sizes (default: a tenth of the range)"},
                  {"-f,--stepfactor", "X", "The factor between sizes, instead of a step"},
                  {"-n,--iters", "N", "Timed calls", "20"},
                  {"-w,--warmup_iters", "N", "Calls before those", "10"},
                  {"-d,--datatype", "TYPE", "The data type", "fp32"},
                  {"-o,--op", "sum|prod|max|min", "The reduction (default: sum)"},
                  {"-r,--root", "RANK", "The root (default: 0)"},
                  {"-c,--check", "0|1|2", "Unless 0, prove the call right", "1"},
                  {"-t,--onlydevicetime", "0|1", "Leave out the host's time", "0"},
                  {"-a,--accelerator", "MODE", "What expands a call: aicpu_ts, aiv or host_ts", "default"},
                  {"-z,--zero_copy", "0", "Not modelled", "0"},
                  {"-m,--symmetric_memory", "0", "Not modelled", "0"},
                  {"-s,--nslb", "0", "Not modelled", "0"},
                  {"--algorithm", "NAME[,NAME...]", "One algorithm, one per level, or an MSCCL XML file"},
                  PluginOption(),
                  {"--explain", "", "Say why each algorithm ran"},
                  ReportOption(),
                  NetworkOption(),
                  FormatOption()},
      .run = Perf};
}

}  // namespace hcclsim
