#include "tools/report/html/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "tools/report/format.h"
#include "tools/report/html/curves.h"
#include "tools/report/html/page_template.h"
#include "tools/report/sweep_writer.h"
#include "tools/scenario/quantity.h"

namespace hcclsim {
namespace {

constexpr const char* kScenarioKey = "Scenario";
constexpr size_t kMaxErrors = 20;
constexpr size_t kMaxCandidates = 1000;
// Of a row's problem in a comparison. The first few are also told in full.
constexpr size_t kMaxProblemBytes = 200;

struct Complaint {
  std::string title;
  std::string message;
};

// page/report.d.ts describes these.
struct Page {
  std::string title;
  std::string subtitle;
  std::string trust;
  std::vector<JsonText> facts;
  std::vector<Complaint> errors;
  Curves curves;
  JsonText comparison = kJsonNull;
  JsonText steps = kJsonNull;
  JsonText detail = kJsonNull;

  void AddFact(std::string_view name, const JsonText& value, std::string_view unit = "count") {
    facts.push_back(JsonObject({{"name", JsonString(name)}, {"value", value}, {"unit", JsonString(unit)}}));
  }
};

void Write(std::ostream& out, const Page& page) {
  const auto error_to_json = [&](size_t index) {
    const auto& [title, message] = page.errors[index];
    return JsonObject({{"title", JsonString(title)}, {"message", JsonString(message)}});
  };
  const JsonText data =
      JsonObject({{"title", JsonString(page.title)},
                  {"subtitle", JsonString(page.subtitle)},
                  {"trust", JsonString(page.trust)},
                  {"facts", JsonArray(page.facts, std::identity())},
                  {"errors", JsonLeast(
                                 page.errors.size(), kMaxErrors, [](size_t) { return 0; }, error_to_json)},
                  {"curves", page.curves.ToJson()},
                  {"comparison", page.comparison},
                  {"steps", page.steps},
                  {"detail", page.detail}});
  // Without a "<", no text can end the element or open a comment in it.
  std::string escaped;
  for (const char& letter : data) escaped += letter == '<' ? "\\u003c" : std::string_view(&letter, 1);
  out << PageTemplate() << R"(<script id="data" type="application/json">)" << escaped
      << "</script>\n</body>\n</html>\n";
}

Page PageOf(const Result& result, const std::string& title) {
  Page page{
      .title = title,
      .subtitle = fmt::format("{} rank{}, chip {}", result.ranks, result.ranks == 1 ? "" : "s", result.chip),
      .trust = "trust: " + result.trust.Line()};
  if (!result.variables_without_effect.empty())
    page.subtitle += fmt::format("; no effect here: {}", fmt::join(result.variables_without_effect, ", "));
  if (!result.time) page.AddFact("Failed", JsonString(Title(result.errors.front())));
  for (const Failure& error : result.errors) page.errors.push_back({Title(error), error.message});
  return page;
}

std::string CurveName(const OpResult& op) {
  return op.group == kWorldGroup ? op.op : op.op + " on " + op.group;
}

// Seeds are not among the keys: a row is over all of them.
size_t RowKeys(const SweepResult& sweep) { return sweep.keys.size() - (sweep.has_seeds ? 1 : 0); }

// "servers 4 · routing ecmp"
std::string LabelOf(const SweepResult& sweep, const SweepPoint& point, bool with_sizes) {
  std::vector<std::string> parts;
  for (size_t key = 0; key < RowKeys(sweep); ++key) {
    const std::string name = sweep.keys[key].substr(sweep.keys[key].rfind('.') + 1);
    if (!with_sizes && (LowerCase(name) == "bytes" || LowerCase(name) == "count")) continue;
    parts.push_back(name == kScenarioKey ? point.values[key] : name + " " + point.values[key]);
  }
  return fmt::format("{}", fmt::join(parts, " · "));
}

JsonText CandidateToJson(const SweepResult& sweep, const SweepRow& row) {
  const auto points = std::span(sweep.points).subspan(row.first, row.seeds);
  const Trial& trial = points[0].trial;
  const auto failed =
      std::ranges::find_if(points, [](const SweepPoint& point) { return !point.trial.Passed(); });
  std::string problem = failed == points.end() ? "" : failed->trial.Problem();
  if (problem.size() > kMaxProblemBytes)
    problem = problem.substr(0, problem.rfind(' ', kMaxProblemBytes)) + " …";
  if (row.failed > 0 && row.seeds > 1)
    problem = fmt::format("{} of {} seeds: {}", row.failed, row.seeds, problem);
  const bool has_tail = row.time && row.seeds > 1;
  return JsonObject({{"values", JsonArray(std::span(points[0].values).first(RowKeys(sweep)), JsonString)},
                     {"label", JsonString(LabelOf(sweep, points[0], true))},
                     {"algorithms", JsonString(fmt::format("{}", fmt::join(trial.Algorithms(), ", ")))},
                     {"time", row.time ? JsonTime(row.time->mean) : kJsonNull},
                     {"p95", has_tail ? JsonTime(row.time->p95) : kJsonNull},
                     {"max", has_tail ? JsonTime(row.time->max) : kJsonNull},
                     {"switches", std::to_string(trial.switches)},
                     {"ports", std::to_string(trial.ports)},
                     {"shares", SharesToJson(trial.result)},
                     {"problem", JsonString(problem)}});
}

JsonText ComparisonToJson(const SweepResult& sweep) {
  const auto mean = [&](size_t row) {
    return (sweep.rows[row].time ? sweep.rows[row].time->mean : Duration::Never()).ps;
  };
  const auto row_to_json = [&](size_t row) { return CandidateToJson(sweep, sweep.rows[row]); };
  return JsonObject({{"keys", JsonArray(std::span(sweep.keys).first(RowKeys(sweep)), JsonString)},
                     {"rows", JsonLeast(sweep.rows.size(), kMaxCandidates, mean, row_to_json)}});
}

// One for each kind of call and each combination of the keys that are not sizes.
void AddCurves(const SweepResult& sweep, const SweepPoint& point, Curves& curves) {
  const std::string label = LabelOf(sweep, point, false);
  for (const OpResult& op : point.trial.result.ops)
    curves.Add(label + (label.empty() ? "" : " · ") + CurveName(op), op);
}

void Compare(const std::vector<Alternative>& alternatives, Page& page) {
  SweepResult sweep{.keys = {kScenarioKey}};
  for (const auto& [label, trial] : alternatives) {
    SweepRow& row = sweep.rows.emplace_back(SweepRow{.first = sweep.points.size()});
    if (trial.result.time) row.time = TimeSpread{.mean = *trial.result.time};
    AddCurves(sweep, sweep.points.emplace_back(SweepPoint{{label}, trial}), page.curves);
  }
  page.comparison = ComparisonToJson(sweep);
}

}  // namespace

void WriteRunReport(std::ostream& out, const Detail& job, const std::string& label,
                    std::vector<Alternative> others) {
  const Result& result = job.trial.result;
  Page page = PageOf(result, result.name.empty() ? "Simulated job" : result.name);
  if (result.time) {
    page.AddFact("Time", JsonTime(result.time), "time");
    page.AddFact("Transfers", std::to_string(result.transfers));
    page.AddFact("Tasks", std::to_string(result.tasks));
  }
  if (result.has_expectation) page.AddFact("Expectation", JsonString(result.passed ? "met" : "missed"));
  if (others.empty()) {
    for (const OpResult& op : result.ops) page.curves.Add(CurveName(op), op);
  } else {
    others.insert(others.begin(), {label, job.trial});
    Compare(others, page);
  }
  page.detail = DetailToJson(job, others.empty() ? "" : "In detail: " + label);
  Write(out, page);
}

void WritePerfReport(std::ostream& out, const Result& result, const Detail& last) {
  const OpResult& largest = result.ops.back();
  Page page = PageOf(result, largest.op + " by size");
  if (result.time) {
    const Bandwidth peak = std::ranges::max(result.ops, {}, &OpResult::bus_bandwidth).bus_bandwidth;
    page.AddFact("Peak bus bandwidth", JsonNumber(peak.bytes_per_second / 1e9), "rate");
    page.AddFact("Time at " + SizeText(result.ops[0].bytes), JsonTime(result.ops[0].time), "time");
  }
  for (const OpResult& op : result.ops) page.curves.Add(op.algorithm, op);
  page.steps = StepsToJson(result);
  page.detail =
      DetailToJson(last, "In detail: one call of " + SizeText(largest.bytes) + ", without a warm-up");
  Write(out, page);
}

std::optional<size_t> SlowestPoint(const SweepResult& sweep) {
  const auto time = [](const SweepPoint& point) { return point.trial.result.time; };
  const auto slowest = std::ranges::max_element(sweep.points, {}, time);
  if (slowest == sweep.points.end() || !time(*slowest)) return std::nullopt;
  return slowest - sweep.points.begin();
}

void WriteSweepReport(std::ostream& out, const SweepResult& sweep, const std::optional<Detail>& slowest) {
  Page page{.title = sweep.name.empty() ? "Sweep" : sweep.name,
            .subtitle = fmt::format("A sweep of {}", fmt::join(sweep.keys, ", ")),
            .trust = TrustLines(sweep),
            .comparison = ComparisonToJson(sweep)};
  for (const SweepPoint& point : sweep.points) {
    AddCurves(sweep, point, page.curves);
    if (!point.trial.Passed()) page.errors.push_back({DescribePoint(sweep, point), point.trial.Problem()});
  }
  page.AddFact("Points", std::to_string(sweep.points.size()));
  if (sweep.has_seeds) page.AddFact("Seeds", std::to_string(sweep.rows[0].seeds));
  page.AddFact("Failed", std::to_string(page.errors.size()));
  if (const std::optional<size_t> point = SlowestPoint(sweep); point && slowest)
    page.detail =
        DetailToJson(*slowest, "The slowest point in detail: " + DescribePoint(sweep, sweep.points[*point]));
  Write(out, page);
}

}  // namespace hcclsim
