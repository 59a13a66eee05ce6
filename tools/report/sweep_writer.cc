#include "tools/report/sweep_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <ostream>
#include <span>
#include <sstream>

#include "tools/report/result_writer.h"
#include "tools/report/text_table.h"
#include "tools/scenario/quantity.h"

namespace hcclsim {
namespace {

constexpr size_t kMaxTableAlgorithms = 3;
// Indexed by TrialStatus.
constexpr std::array<std::string_view, 3> kStatusNames = {"failed", "refused", "lost"};

// One value of a line, in all three formats.
struct Cell {
  std::string key;
  std::string text;  // Empty if it is unknown.
  bool is_number = false;
};
using Line = std::vector<Cell>;

bool IsJsonNumber(std::string_view text) {
  const std::vector<std::string_view> parts = Split(text, '.');
  return text.find_first_not_of("0123456789.") == std::string_view::npos && parts.size() <= 2 &&
         !parts.front().empty() && !parts.back().empty() && (parts[0].size() == 1 || text[0] != '0');
}

Line ValuesOf(const SweepResult& sweep, const SweepPoint& point, bool with_seed) {
  Line line;
  for (size_t key = 0; key < sweep.keys.size() - (sweep.has_seeds && !with_seed ? 1 : 0); ++key)
    line.push_back({sweep.keys[key], point.values[key], IsJsonNumber(point.values[key])});
  return line;
}

std::string AlgorithmsText(const Trial& trial, Format format) {
  std::vector<std::string_view> names = trial.Algorithms();
  if (format == Format::kTable && names.size() > kMaxTableAlgorithms) {
    names.resize(kMaxTableAlgorithms);
    names.emplace_back("...");
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

Cell Number(std::string key, bool known, uint64_t count) {
  return {std::move(key), known ? std::to_string(count) : "", true};
}

Cell Time(const std::string& name, std::optional<Duration> time, Format format) {
  if (format != Format::kTable) return {name + "_us", time ? MicrosecondsText(*time) : "", true};
  return {name + " (us)", RoundedMicroseconds(time), true};
}

Line ClusterOf(const Trial& trial, Format format) {
  const bool ran = trial.status == TrialStatus::kRan;
  return {Number("ranks", ran, trial.result.ranks),
          Number("switches", ran, trial.switches),
          Number("ports", ran, trial.ports),
          {"algorithm", AlgorithmsText(trial, format)}};
}

// The table has the kind of problem alone, as the messages follow it on stderr.
Cell ProblemOf(const Trial& trial, Format format) {
  if (format != Format::kTable || trial.Passed()) return {"problem", trial.Problem()};
  return {"problem", trial.status == TrialStatus::kRan
                         ? Title(trial.result.errors.front())
                         : std::string(kStatusNames[static_cast<size_t>(trial.status)])};
}

Line MeasuresOf(const Trial& trial, Format format) {
  Line line = ClusterOf(trial, format);
  line.push_back(Time("time", trial.result.time, format));
  line.push_back(ProblemOf(trial, format));
  return line;
}

Line MeasuresOf(const SweepResult& sweep, const SweepRow& row, Format format) {
  const std::span points = std::span(sweep.points).subspan(row.first, row.seeds);
  const auto first = [&](const auto& wanted) -> const Trial& {
    const auto found = std::ranges::find_if(points, wanted, &SweepPoint::trial);
    return (found == points.end() ? points.front() : *found).trial;
  };
  const bool is_table = format == Format::kTable;
  Line line = ClusterOf(first([](const Trial& trial) { return trial.status == TrialStatus::kRan; }), format);
  for (const auto& [name, member] :
       {std::pair("mean", &TimeSpread::mean), std::pair("min", &TimeSpread::min),
        std::pair("median", &TimeSpread::median), std::pair("p95", &TimeSpread::p95),
        std::pair("max", &TimeSpread::max)}) {
    if (is_table && (member == &TimeSpread::min || member == &TimeSpread::median)) continue;
    line.push_back(Time(name, row.time ? std::optional(*row.time.*member) : std::nullopt, format));
  }
  line.push_back(Number("seeds", !is_table, row.seeds));
  line.push_back(Number("failed", !is_table || row.failed > 0, row.failed));
  line.push_back(ProblemOf(first([](const Trial& trial) { return !trial.Passed(); }), format));
  return line;
}

std::string JsonMembers(const Line& line) {
  std::vector<std::string> members;
  for (const auto& [key, text, is_number] : line)
    members.push_back(JsonString(key) + ": " +
                      (is_number ? (text.empty() ? "null" : text) : JsonString(text)));
  return fmt::format("{}", fmt::join(members, ", "));
}

std::string JsonOf(const SweepResult& sweep, const SweepPoint& point) {
  const Trial& trial = point.trial;
  std::ostringstream run;
  if (trial.status == TrialStatus::kRan) WriteResult(run, trial.result, Format::kJson);
  std::string result = run.view().empty() ? "null" : run.str();
  std::erase(result, '\n');
  return fmt::format(R"({{"values": {{{}}}, "status": "{}", {}, "result": {}}})",
                     JsonMembers(ValuesOf(sweep, point, true)),
                     trial.Passed() ? "ok" : kStatusNames[static_cast<size_t>(trial.status)],
                     JsonMembers(MeasuresOf(trial, Format::kJson)), result);
}

void WriteJson(std::ostream& out, const SweepResult& sweep) {
  std::vector<std::string> keys(sweep.keys.size());
  std::ranges::transform(sweep.keys, keys.begin(), JsonString);
  const auto row_json = [&](const SweepRow& row) {
    return fmt::format(R"({{"values": {{{}}}, {}}})",
                       JsonMembers(ValuesOf(sweep, sweep.points[row.first], false)),
                       JsonMembers(MeasuresOf(sweep, row, Format::kJson)));
  };
  out << fmt::format("{{\"format\": 1, \"name\": {}, \"keys\": [{}],\n \"rows\": {},\n \"points\": {}}}\n",
                     JsonString(sweep.name), fmt::join(keys, ", "), JsonLines(sweep.rows, row_json),
                     JsonLines(sweep.points, [&](const SweepPoint& point) { return JsonOf(sweep, point); }));
}

std::vector<Line> LinesOf(const SweepResult& sweep, Format format, bool each_point) {
  std::vector<Line> lines;
  std::optional<Duration> first;
  const auto add = [&](const SweepPoint& point, Line measures, std::optional<Duration> time) {
    Line& line = lines.emplace_back(ValuesOf(sweep, point, each_point));
    if (!first && time > Duration{}) first = time;
    if (format == Format::kTable) {
      const auto after_times = std::ranges::find(measures, each_point ? "problem" : "seeds", &Cell::key);
      measures.insert(after_times, {"vs first", first && time ? PercentChange(*first, *time) : "", true});
    }
    line.insert(line.end(), measures.begin(), measures.end());
  };
  if (each_point) {
    for (const SweepPoint& point : sweep.points)
      add(point, MeasuresOf(point.trial, format), point.trial.result.time);
  } else {
    for (const SweepRow& row : sweep.rows) {
      add(sweep.points[row.first], MeasuresOf(sweep, row, format),
          row.time ? std::optional(row.time->mean) : std::nullopt);
    }
  }
  return lines;
}

void WriteCsv(std::ostream& out, const std::vector<Line>& lines) {
  const auto write = [&](const Line& line, std::string Cell::* part) {
    for (const Cell& cell : line) out << CsvCell(cell.*part) << (&cell == &line.back() ? '\n' : ',');
  };
  write(lines.front(), &Cell::key);
  for (const Line& line : lines) write(line, &Cell::text);
}

void WriteTable(std::ostream& out, const SweepResult& sweep, const std::vector<Line>& lines) {
  out << sweep.name << (sweep.name.empty() ? "" : ": ") << Counted(sweep.points.size(), "point")
      << (sweep.has_seeds ? ", " + Counted(sweep.rows.front().seeds, "seed") : "") << "\n\n";
  std::vector<Column> columns;
  for (const Cell& cell : lines.front()) columns.push_back({cell.key, cell.is_number});
  std::vector<std::vector<std::string>> rows;
  for (const Line& line : lines)
    std::ranges::transform(line, rows.emplace_back(line.size()).begin(), &Cell::text);
  WriteTextTable(out, columns, rows);
  if (const std::string trust = TrustLines(sweep); !trust.empty()) out << '\n' << trust;
}

}  // namespace

void WriteSweep(std::ostream& out, const SweepResult& sweep, Format format, bool each_seed) {
  if (format == Format::kJson) return WriteJson(out, sweep);
  const std::vector<Line> lines = LinesOf(sweep, format, each_seed || !sweep.has_seeds);
  if (format == Format::kCsv) return WriteCsv(out, lines);
  WriteTable(out, sweep, lines);
}

std::string TrustLines(const SweepResult& sweep) {
  std::map<std::string, Trust> by_chip;
  for (const SweepPoint& point : sweep.points) {
    const Result& result = point.trial.result;
    if (point.trial.status == TrialStatus::kRan)
      by_chip.try_emplace(result.chip, result.trust).first->second.Include(result.trust);
  }
  std::string lines;
  for (const auto& [chip, trust] : by_chip)
    lines += fmt::format("{}: {}\n", by_chip.size() == 1 ? "trust" : "trust in " + chip, trust.Line());
  return lines;
}

std::string DescribePoint(const SweepResult& sweep, const SweepPoint& point) {
  std::vector<std::string> parts;
  for (const Cell& cell : ValuesOf(sweep, point, true)) parts.push_back(cell.key + '=' + cell.text);
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace hcclsim
