#include "tools/calibration/calibration_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>
#include <set>

#include "tools/calibration/fitter.h"
#include "tools/calibration/score.h"
#include "tools/report/text_table.h"
#include "tools/scenario/quantity.h"

namespace hcclsim {
namespace {

// Indexed by Verdict.
constexpr auto kVerdictNames =
    std::to_array<std::string_view>({"fitted", "profiler", "held", "undetermined", "unused"});
constexpr size_t kWidth = 110;

// The times that one profile predicts.
struct Series {
  std::string_view key;
  std::string_view title;
  const std::vector<double>* times;
};

std::vector<Series> SeriesOf(const Calibration& calibration) {
  std::vector<Series> series = {
      {"before", calibration.after.empty() ? "error" : "before", &calibration.before},
      {"after", "after", &calibration.after},
      {"cross_validated", "held out", &calibration.held_out}};
  std::erase_if(series, [](const Series& each) { return each.times->empty(); });
  return series;
}

// Those that hold any measurement.
std::vector<Slice> SlicesOf(const Calibration& calibration) {
  std::set<hccl::Op> ops;
  std::set<uint32_t> rank_counts;
  for (const Measurement& each : calibration.measurements) {
    ops.insert(each.conditions.op);
    rank_counts.insert(each.conditions.ranks);
  }
  std::vector<Slice> slices = {{}};
  const auto add_bands = [&](std::optional<hccl::Op> op) {
    slices.insert(slices.end(), {{.op = op, .below = hccl::kMiB},
                                 {.op = op, .least = hccl::kMiB, .below = kLargeMessage},
                                 {.op = op, .least = kLargeMessage}});
  };
  add_bands(std::nullopt);
  if (ops.size() > 1) std::ranges::for_each(ops, add_bands);
  for (const uint32_t ranks : rank_counts) {
    if (rank_counts.size() > 1)
      slices.insert(slices.end(), {{.ranks = ranks}, {.ranks = ranks, .least = kLargeMessage}});
  }
  std::erase_if(slices, [&](const Slice& each) {
    return ScoreOf(calibration.measurements, calibration.before, each).timings == 0;
  });
  return slices;
}

// The collective, the ranks and the sizes.
std::vector<std::string> LabelsOf(const Slice& slice) {
  std::string sizes = slice.least == 0 ? "all" : "from " + SizeText(slice.least);
  if (slice.below != Slice{}.below)
    sizes = (slice.least == 0 ? "below " : SizeText(slice.least) + " to ") + SizeText(slice.below);
  return {slice.op ? std::string(Name(*slice.op)) : "all", slice.ranks ? std::to_string(*slice.ranks) : "all",
          sizes};
}

std::vector<std::string_view> KeysWith(const Calibration& calibration, Verdict verdict) {
  std::vector<std::string_view> keys;
  for (const Adjustment& each : calibration.adjustments) {
    if (each.verdict == verdict) keys.emplace_back(each.key);
  }
  return keys;
}

void WriteScores(std::ostream& out, const Calibration& calibration) {
  std::vector<Column> columns = {{"collective"}, {"ranks", true}, {"sizes"}, {"timings", true}};
  for (const Series& series : SeriesOf(calibration))
    columns.insert(columns.end(), {{fmt::format("{}: median", series.title), true}, {"p90", true}});
  std::vector<std::vector<std::string>> rows;
  for (const Slice& slice : SlicesOf(calibration)) {
    std::vector<std::string>& row = rows.emplace_back(LabelsOf(slice));
    row.push_back(std::to_string(ScoreOf(calibration.measurements, calibration.before, slice).timings));
    for (const Series& series : SeriesOf(calibration)) {
      const Score score = ScoreOf(calibration.measurements, *series.times, slice);
      for (const double error : {score.median, score.p90}) row.push_back(fmt::format("{:.1f}%", error * 100));
    }
  }
  out << '\n';
  WriteTextTable(out, columns, rows);
  if (!calibration.held_out.empty())
    out << "\nheld out: cross-validated, by fitting again without " << calibration.validation << '\n';
}

void WriteAdjustments(std::ostream& out, const Calibration& calibration) {
  std::vector<std::vector<std::string>> rows;
  for (const auto& [key, before, after, verdict] : calibration.adjustments) {
    if (verdict <= Verdict::kFromProfiler)
      rows.push_back({key, before, after, std::string(kVerdictNames[static_cast<size_t>(verdict)])});
  }
  if (!rows.empty())
    WriteTextTable(out << '\n', {{"parameter"}, {"before", true}, {"after", true}, {"source"}}, rows);
  for (const auto& [verdict, title] :
       {std::pair(Verdict::kUndetermined, "the data cannot determine these, which keep their values:"),
        std::pair(Verdict::kUnused, "no measurement depends on these, which keep their values:")}) {
    std::string line;
    for (const std::string_view key : KeysWith(calibration, verdict)) {
      if (line.empty()) out << '\n' << title << '\n';
      if (line.size() + key.size() + 2 > kWidth) out << std::exchange(line, "") << '\n';
      line += fmt::format("  {}", key);
    }
    if (!line.empty()) out << line << '\n';
  }
}

void WriteTable(std::ostream& out, const Calibration& calibration) {
  const size_t timings = ScoreOf(calibration.measurements, calibration.before).timings;
  out << fmt::format("chip {}, {} timing{}\n", calibration.chip.name, timings, timings == 1 ? "" : "s");
  if (timings > 0) WriteScores(out, calibration);
  WriteAdjustments(out, calibration);
}

struct Cell {
  std::string key;
  std::string text;
  bool is_text = false;
};

// One for each timing.
std::vector<std::vector<Cell>> RowsOf(const Calibration& calibration) {
  std::vector<std::vector<Cell>> rows;
  for (size_t i = 0; const Measurement& each : calibration.measurements) {
    const Conditions& conditions = each.conditions;
    std::string env;
    for (const auto& [name, value] : conditions.env)
      env += fmt::format("{}{}={}", env.empty() ? "" : " ", name, value);
    for (const double time : each.times_us) {
      rows.push_back({{"collective", std::string(Name(conditions.op)), true},
                      {"ranks", std::to_string(conditions.ranks)},
                      {"servers", std::to_string(conditions.servers)},
                      {"dtype", std::string(Name(conditions.data_type)), true},
                      {"bytes", std::to_string(each.bytes)},
                      {"time_us", fmt::to_string(time)},
                      {"device_time", fmt::to_string(conditions.device_time)},
                      {"env", env, true}});
      for (const Series& series : SeriesOf(calibration))
        rows.back().push_back({fmt::format("{}_us", series.key), fmt::to_string((*series.times)[i])});
    }
    ++i;
  }
  return rows;
}

void WriteCsv(std::ostream& out, const Calibration& calibration) {
  const auto write = [&](const std::vector<Cell>& row, std::string Cell::* part) {
    for (const Cell& cell : row) out << CsvCell(cell.*part) << (&cell == &row.back() ? '\n' : ',');
  };
  const auto rows = RowsOf(calibration);
  if (!rows.empty()) write(rows[0], &Cell::key);
  for (const std::vector<Cell>& row : rows) write(row, &Cell::text);
}

std::string JsonObject(const std::vector<Cell>& cells) {
  std::vector<std::string> members;
  members.reserve(cells.size());
  for (const auto& [key, text, is_text] : cells)
    members.push_back(fmt::format(R"("{}": {})", key, is_text ? JsonString(text) : text));
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

void WriteJson(std::ostream& out, const Calibration& calibration) {
  out << fmt::format(R"({{"format": 1, "chip": {}, "cross_validation": {})",
                     JsonString(calibration.chip.name),
                     calibration.held_out.empty() ? "null" : JsonString(calibration.validation));
  WriteJsonArray(out, "scores", SlicesOf(calibration), [&](const Slice& slice) {
    const std::vector<std::string> labels = LabelsOf(slice);
    std::vector<Cell> cells = {
        {"collective", labels[0], true},
        {"ranks", labels[1], !slice.ranks},
        {"sizes", labels[2], true},
        {"timings", std::to_string(ScoreOf(calibration.measurements, calibration.before, slice).timings)}};
    for (const Series& series : SeriesOf(calibration)) {
      const Score score = ScoreOf(calibration.measurements, *series.times, slice);
      cells.push_back({std::string(series.key),
                       fmt::format(R"({{"median": {:.4f}, "p90": {:.4f}}})", score.median, score.p90)});
    }
    return JsonObject(cells);
  });
  WriteJsonArray(out, "parameters", calibration.adjustments, [](const Adjustment& each) {
    return JsonObject({{"key", each.key, true},
                       {"before", each.before, true},
                       {"after", each.after, true},
                       {"status", std::string(kVerdictNames[static_cast<size_t>(each.verdict)]), true}});
  });
  WriteJsonArray(out, "rows", RowsOf(calibration), JsonObject);
  out << "}\n";
}

}  // namespace

void WriteCalibration(std::ostream& out, const Calibration& calibration, Format format) {
  // Indexed by Format.
  constexpr std::array kWriters = {WriteTable, WriteJson, WriteCsv};
  kWriters[static_cast<size_t>(format)](out, calibration);
}

}  // namespace hcclsim
