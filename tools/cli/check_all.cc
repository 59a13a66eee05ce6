#include "tools/cli/check_all.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "hccl_core/algorithms/catalog.h"
#include "models/diagnosis/wording.h"
#include "tools/check/survey.h"
#include "tools/cli/messages.h"
#include "tools/report/result_writer.h"
#include "tools/report/text_table.h"
#include "tools/scenario/algorithm_reader.h"
#include "tools/scenario/rank_set.h"
#include "tools/scenario/scenario_reader.h"
#include "tools/study/courier.h"
#include "tools/study/worker_pool.h"

namespace hcclsim {
namespace {

using hccl::Op;
using hccl::RankId;

constexpr std::string_view kOwnChoice = "default";

// All trials of one algorithm.
struct Row {
  std::string name;
  std::vector<std::string> levels;
  std::set<Op> ops;
  std::vector<RankId> rank_counts;
  SurveyTrial total;
};

std::vector<Row> ReadAlgorithms(const Arguments& arguments, const hccl::Catalog& own) {
  std::vector<std::string> names = arguments.All("--algorithm");
  if (names.empty()) {
    for (const hccl::Algorithm& algorithm : hccl::BuiltinAlgorithms()) names.emplace_back(algorithm.name);
    for (const hccl::Algorithm& algorithm : own.algorithms()) names.emplace_back(algorithm.name);
    for (const hccl::Program& program : own.programs()) names.push_back(program.name);
    names.emplace_back(kOwnChoice);
  }
  std::vector<Row> rows;
  for (const std::string& name : names) {
    Row& row = rows.emplace_back(Row{.name = name});
    if (Fold(name) != kOwnChoice) row.levels = LevelsOf(name);
  }
  return rows;
}

std::vector<Op> ReadOps(const Field& flag) {
  if (flag) {
    const auto op = flag.Choice<Op>(hccl::kOpNames);
    if (op == Op::kSend || op == Op::kRecv)
      flag.Fail("needs a scenario; expected a collective or batch_send_recv");
    return {op};
  }
  std::vector<Op> ops;
  ops.reserve(hccl::kOpNames.size());
  for (size_t op = 0; op < hccl::kOpNames.size(); ++op) ops.push_back(static_cast<Op>(op));
  std::erase_if(ops, [](Op op) { return op == Op::kSend || op == Op::kRecv; });
  return ops;
}

Field ReadCluster(const Arguments& arguments) {
  const Field chip = arguments["--chip"] ? arguments["--chip"] : Field::Literal("ideal", "--chip");
  const Field document = ApplyOverrides(Field::Absent("check").With("chip", chip), arguments.All("--set"));
  for (const std::string_view key :
       {"workload", "expect", "sweep", "groups", "servers", "devices_per_server", "rank_table"}) {
    if (document[key]) document[key].Fail("--all makes its own servers and calls; expected another key");
  }
  return WithPlugins(document, arguments.All("--plugin"));
}

std::string Reproduction(const Arguments& arguments, const Row& row, RankId ranks, Op op) {
  return fmt::format("hcclsim check --all --algorithm {} --op {} --ranks {}{}", ShellArgument(row.name),
                     Name(op), ranks, Repeated(arguments, {"--chip", "--plugin", "--set"}));
}

void Add(Row& row, const SurveyTrial& trial, RankId ranks, Op op) {
  if (row.total.refusal.empty()) row.total.refusal = trial.refusal;
  if (trial.calls == 0) return;
  row.ops.insert(op);
  row.rank_counts.push_back(ranks);
  row.total.calls += trial.calls;
  row.total.tasks += trial.tasks;
  row.total.transfers += trial.transfers;
  row.total.is_reproducible = row.total.is_reproducible && trial.is_reproducible;
}

Scenario ScenarioOn(const Field& cluster, const ChipProfile& chip, RankId ranks) {
  const std::string servers = fmt::format("[{}]", fmt::join(ServersFor(ranks, chip), ", "));
  return ReadScenario(cluster.With("servers", Field::ParseInline(servers, "--ranks")));
}

// One trial for each op, as a worker sends them.
sim::Message Try(Scenario scenario, const Row& row, const std::vector<Op>& ops) {
  Field step = Field::Absent("check");
  for (size_t level = 0; level < row.levels.size(); ++level)
    step = step.With(fmt::format("algorithm.{}", level), Field::Literal(row.levels[level], "--algorithm"));
  hccl::Call call;
  ReadAlgorithm(step, call, scenario);
  Courier courier{.packs = true};
  for (const Op op : ops) {
    call.op = op;
    SurveyTrial trial = ProveAwkwardCalls(scenario, call);
    courier(trial);
  }
  return courier.message;
}

// An algorithm is given up at its first failing trial, which is also its smallest.
void Survey(const Arguments& arguments, const Field& cluster, const ChipProfile& chip,
            const std::vector<RankId>& rank_counts, std::vector<Row>& rows) {
  const std::vector<Op> ops = ReadOps(arguments["--op"]);
  std::vector<sim::Message> answers(rank_counts.size() * rows.size());
  const auto ranks_of = [&](size_t piece) { return rank_counts[piece / rows.size()]; };
  std::map<size_t, std::string> refusals;
  RunInWorkers(AvailableCores(),
               {.size = answers.size(),
                .work =
                    [&](size_t piece) {
                      return Try(ScenarioOn(cluster, chip, ranks_of(piece)), rows[piece % rows.size()], ops);
                    },
                .done = [&](size_t piece, sim::Message answer) { answers[piece] = std::move(answer); },
                .failed = [&](size_t piece, const std::string& cause) { refusals[piece] = cause; }});
  for (size_t piece = 0; piece < answers.size(); ++piece) {
    Row& row = rows[piece % rows.size()];
    const RankId ranks = ranks_of(piece);
    if (refusals.contains(piece))
      throw InputError(fmt::format("{} on {} ranks: {}", row.name, ranks, refusals[piece]));
    Courier courier{answers[piece]};
    for (const Op op : ops) {
      if (!row.total.failures.empty()) break;
      SurveyTrial trial;
      courier(trial);
      Add(row, trial, ranks, op);
      for (Failure failure : trial.failures) {
        failure.message = fmt::format("{} by {} on {} ranks: {}. To reproduce: {}", Name(op), row.name, ranks,
                                      failure.message, Reproduction(arguments, row, ranks, op));
        row.total.failures.push_back(std::move(failure));
      }
    }
  }
}

std::string_view VerdictOf(const Row& row) {
  if (row.total.calls == 0) return "not run";
  return row.total.failures.empty() ? "proved" : "failed";
}

void WriteTable(const std::vector<Row>& rows, const Result& result) {
  std::vector<std::vector<std::string>> cells;
  uint64_t calls = 0;
  for (const Row& row : rows) {
    const std::string ranks = RanksText(row.rank_counts);
    const bool is_proved = VerdictOf(row) == "proved";
    cells.push_back({row.name, std::to_string(row.ops.size()), ranks.substr(ranks.find(' ') + 1),
                     std::to_string(row.total.calls), std::to_string(row.total.tasks),
                     std::string(VerdictOf(row)),
                     is_proved ? (row.total.is_reproducible ? "yes" : "no") : ""});
    calls += row.total.calls;
  }
  std::cout << "chip " << result.chip << "\n\n";
  WriteTextTable(std::cout,
                 {{"algorithm"},
                  {"ops", true},
                  {"ranks"},
                  {"calls", true},
                  {"tasks", true},
                  {"verdict"},
                  {"bit-reproducible"}},
                 cells);
  std::cout << (result.passed ? fmt::format("\nproved: {} calls, {} tasks\n", calls, result.tasks)
                              : fmt::format("\nfailed: {}\n", Title(result.errors.front())));
}

// One op for each algorithm that ran.
Result ResultOf(const std::vector<Row>& rows, const Scenario& largest) {
  Result result{.chip = largest.cluster.chip.name,
                .ranks = static_cast<RankId>(largest.cluster.ranks.size()),
                .variables_without_effect = largest.settings.without_effect,
                .is_survey = true};
  for (const Row& row : rows) {
    if (row.total.calls == 0) continue;
    std::vector<std::string_view> ops;
    ops.reserve(row.ops.size());
    for (const Op op : row.ops) ops.push_back(Name(op));
    result.ops.push_back({.op = fmt::format("{}", fmt::join(ops, " ")),
                          .repeat = static_cast<uint32_t>(row.total.calls),
                          .algorithm = row.name,
                          .check = std::string(VerdictOf(row)),
                          .unordered_reductions = row.total.is_reproducible ? "" : "in some calls"});
    result.tasks += row.total.tasks;
    result.transfers += row.total.transfers;
    result.errors.insert(result.errors.end(), row.total.failures.begin(), row.total.failures.end());
  }
  result.proved = result.passed = result.errors.empty();
  return result;
}

}  // namespace

ExitStatus CheckAll(const Arguments& arguments) {
  const auto format = arguments["--format"].Choice<Format>(kFormatNames);
  const Field counts = arguments["--ranks"] ? arguments["--ranks"] : Field::Literal("2-16", "--ranks");
  const std::vector<RankId> rank_counts = Distinct(ReadRankSet(counts, hccl::kMaxRanks + 1));
  if (rank_counts.front() == 0) counts.Fail("expected rank counts from 1");
  const Field cluster = ReadCluster(arguments);
  const ChipProfile chip = ReadScenario(cluster).cluster.chip;
  const Scenario scenario = ScenarioOn(cluster, chip, rank_counts.back());
  WriteWarnings(scenario, "check");

  std::vector<Row> rows = ReadAlgorithms(arguments, *scenario.catalog);
  Survey(arguments, cluster, chip, rank_counts, rows);
  for (const Row& row : rows) {
    if (row.total.calls == 0 && arguments["--algorithm"])
      arguments["--algorithm"].Fail("nothing to check: " + row.total.refusal);
  }

  const Result result = ResultOf(rows, scenario);
  if (result.ops.empty()) throw InputError("nothing to check: " + rows.back().total.refusal);
  format == Format::kTable ? WriteTable(rows, result) : WriteResult(std::cout, result, format, false);
  WriteErrors(result.errors);
  return result.passed ? ExitStatus::kSuccess : ExitStatus::kFailed;
}

}  // namespace hcclsim
