#include "tools/report/result_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <vector>

#include "tools/report/text_table.h"
#include "tools/report/why_writer.h"
#include "tools/scenario/quantity.h"
#include "tools/scenario/scenario.h"

namespace hcclsim {
namespace {

double Gigabytes(Bandwidth rate) { return rate.bytes_per_second / 1e9; }

// One value of an op, in JSON and CSV alike.
struct Value {
  std::string_view key;
  std::string text;
  bool is_number = false;  // Or a truth value. An empty one is unknown.
};

// JSON has no number for an overflow.
Value RealValue(std::string_view key, std::optional<double> number) {
  return {key, number ? fmt::format("{}", *number) : "", !number || std::isfinite(*number)};
}

std::vector<Value> ValuesOf(const std::optional<RoundingReport>& rounding) {
  const auto real = [&](std::string_view key, double RoundingReport::* member) {
    return RealValue(key, rounding ? std::optional((*rounding).*member) : std::nullopt);
  };
  return {real("max_error", &RoundingReport::max_error),
          real("error_bound", &RoundingReport::error_bound),
          real("result_min", &RoundingReport::result_min),
          real("result_max", &RoundingReport::result_max),
          RealValue("exact", rounding ? rounding->exact : std::nullopt),
          {"result_digest", rounding ? fmt::format("{:016x}", rounding->digest) : "", !rounding}};
}

bool HasRounding(const Result& result) {
  return std::ranges::any_of(result.ops, [](const OpResult& op) { return op.rounding.has_value(); });
}

bool IsReproducible(const OpResult& op) { return op.unordered_reductions.value_or("").empty(); }

std::vector<Value> ValuesOf(const OpResult& op, bool explain, bool with_rounding) {
  const auto rate = [&](Bandwidth each) { return op.time ? fmt::format("{:.7g}", Gigabytes(each)) : ""; };
  std::vector<Value> values = {
      {"op", op.op},
      {"algorithm", op.algorithm},
      {"bytes", std::to_string(op.bytes), true},
      {"start_us", op.start ? MicrosecondsText(*op.start) : "", true},
      {"time_us", op.time ? MicrosecondsText(*op.time) : "", true},
      {"algbw_GBps", rate(op.algorithm_bandwidth), true},
      {"busbw_GBps", rate(op.bus_bandwidth), true},
      {"repeat", std::to_string(op.repeat), true},
      {"group", op.group},
      {"name", op.name},
  };
  if (!op.check.empty()) values.push_back({"check_result", op.check});
  if (op.unordered_reductions)
    values.push_back({"bit_reproducible", fmt::format("{}", IsReproducible(op)), true});
  if (with_rounding) std::ranges::move(ValuesOf(op.rounding), std::back_inserter(values));
  if (explain) values.push_back({"reason", op.reason});
  return values;
}

void WriteJson(std::ostream& out, const Result& result, bool explain) {
  out << fmt::format(R"({{"format": 1, "name": {}, "chip": {}, "ranks": {}, "time_us": {}, "transfers": {}, )"
                     R"("tasks": {}, "digest": "{:016x}")",
                     JsonString(result.name), JsonString(result.chip), result.ranks, TimeJson(result.time),
                     result.transfers, result.tasks, result.digest);
  // A survey of algorithms has no times to trust.
  if (!result.is_survey) out << ",\n \"trust\": " << JsonString(result.trust.Line());
  if (result.proved) {
    out << fmt::format(
        R"(, "proved": {}, "bit_reproducible": {})", *result.proved,
        *result.proved ? fmt::format("{}", std::ranges::all_of(result.ops, IsReproducible)) : "null");
  }
  WriteJsonArray(out, "ops", result.ops, [&](const OpResult& op) {
    std::vector<std::string> members;
    for (const auto& [key, text, is_number] : ValuesOf(op, explain, op.rounding.has_value())) {
      if (!is_number || !text.empty())
        members.push_back(fmt::format(R"("{}": {})", key, is_number ? text : JsonString(text)));
    }
    return fmt::format("{{{}}}", fmt::join(members, ", "));
  });
  WriteJsonArray(out, "env_without_effect", result.variables_without_effect, JsonString);
  WriteJsonArray(out, "errors", result.errors, FailureJson);
  if (result.why) out << ",\n \"why\": " << WhyJson(*result.why);
  out << "}\n";
}

void WriteCsv(std::ostream& out, const Result& result, bool explain) {
  const bool with_rounding = HasRounding(result);
  const auto write = [&](const OpResult& op, bool is_header) {
    std::vector<std::string> cells;
    for (const Value& value : ValuesOf(op, explain, with_rounding))
      cells.push_back(CsvCell(is_header ? value.key : value.text));
    out << fmt::format("{}\n", fmt::join(cells, ","));
  };
  write(result.ops.empty() ? OpResult{} : result.ops[0], true);
  for (const OpResult& op : result.ops) write(op, false);
}

std::vector<std::string> RowOf(const OpResult& op, size_t step) {
  const auto rate = [](Bandwidth each) {
    return each == Bandwidth{} ? "" : fmt::format("{:.2f}", Gigabytes(each));
  };
  return {std::to_string(step),
          op.name,
          op.repeat == 1 ? op.op : fmt::format("{} x{}", op.op, op.repeat),
          op.group == kWorldGroup ? "" : op.group,
          op.algorithm,
          op.bytes == 0 ? "" : SizeText(op.bytes),
          RoundedMicroseconds(op.start),
          RoundedMicroseconds(op.time),
          rate(op.algorithm_bandwidth),
          rate(op.bus_bandwidth),
          op.rounding ? fmt::format("{:.3g}", op.rounding->max_error) : "",
          op.rounding ? fmt::format("{:.3g}", op.rounding->error_bound) : ""};
}

void WriteVerdicts(std::ostream& out, const Result& result) {
  if (result.proved == true) {
    out << "proved: " << (result.promises_results ? "right results, " : "")
        << "no race, no lost notify, nothing out of bounds, no deadlock\n";
    if (!result.promises_results) out << "not proved: the results of an algorithm that promises none\n";
    out << "bit-reproducible: " << (std::ranges::all_of(result.ops, IsReproducible) ? "yes\n" : "no\n");
  }
  for (size_t step = 0; step < result.ops.size(); ++step) {
    const OpResult& op = result.ops[step];
    if (!IsReproducible(op)) out << fmt::format("step {}: {}\n", step, *op.unordered_reductions);
    if (!op.rounding || !op.rounding->exact) continue;
    const auto [least, most] = std::pair(op.rounding->result_min, op.rounding->result_max);
    out << fmt::format("step {}: the result is {}{}; the exact one is {}\n", step, least,
                       least == most ? "" : fmt::format(" to {}, by element", most), *op.rounding->exact);
  }
}

void WriteTable(std::ostream& out, const Result& result, bool explain) {
  out << fmt::format("{}{}{} rank{}, chip {}\n\n", result.name, result.name.empty() ? "" : ": ", result.ranks,
                     result.ranks == 1 ? "" : "s", result.chip);
  std::vector<std::vector<std::string>> rows;
  std::string reasons;
  for (const OpResult& op : result.ops) {
    if (explain && !op.reason.empty())
      reasons += fmt::format("step {}, {}: {}\n", rows.size(), op.algorithm, op.reason);
    rows.push_back(RowOf(op, rows.size()));
  }
  WriteTextTable(out,
                 {{"step", true},
                  {"name"},
                  {"op"},
                  {"group"},
                  {"algorithm"},
                  {"bytes", true},
                  {"start (us)", true},
                  {"time (us)", true},
                  {"algbw (GB/s)", true},
                  {"busbw (GB/s)", true},
                  {"max error", true},
                  {"bound", true}},
                 rows);
  out << '\n' << reasons << (reasons.empty() ? "" : "\n");
  if (result.time) {
    out << fmt::format("total: {} us, {} transfers, {} tasks\n", RoundedMicroseconds(result.time),
                       result.transfers, result.tasks);
  } else {
    out << "failed: " << Title(result.errors.front()) << '\n';
  }
  out << "trust: " << result.trust.Line() << '\n';
  WriteVerdicts(out, result);
  if (!result.variables_without_effect.empty()) {
    out << fmt::format("no effect here: {}\n", fmt::join(result.variables_without_effect, ", "));
  }
  if (result.has_expectation) out << (result.passed ? "expectation: met\n" : "expectation: missed\n");
  if (result.why) WriteWhyText(out, *result.why, result.ops);
}

}  // namespace

std::string TimeJson(std::optional<Duration> time) { return time ? MicrosecondsText(*time) : "null"; }

std::string FailureJson(const Failure& error) {
  return fmt::format(R"({{"kind": "{}", "code": {}, "message": {}, "ranks": [{}]}})", Name(error.kind),
                     JsonString(error.code), JsonString(error.message), fmt::join(error.ranks, ", "));
}

void WriteResult(std::ostream& out, const Result& result, Format format, bool explain) {
  switch (format) {
    case Format::kTable:
      WriteTable(out, result, explain);
      break;
    case Format::kJson:
      WriteJson(out, result, explain);
      break;
    case Format::kCsv:
      WriteCsv(out, result, explain);
      break;
  }
}

}  // namespace hcclsim
