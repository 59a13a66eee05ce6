#include "tools/study/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <ostream>

#include "tools/report/result_writer.h"
#include "tools/report/text_table.h"
#include "tools/scenario/field.h"
#include "tools/scenario/quantity.h"
#include "tools/scenario/scenario.h"

namespace hcclsim {
namespace {

std::optional<Duration> ReadTime(const Field& time) {
  if (!time) return std::nullopt;
  time.Number();
  return time.Read([](const std::string& text) { return ParseTime(text + "us"); });
}

// The job's errors without their messages, which hold too much detail for a baseline.
std::map<std::string, const Failure*> ErrorsOf(const Result& result) {
  std::map<std::string, const Failure*> errors;
  for (const Failure& error : result.errors) {
    if (error.kind != FailureKind::kExpectation) errors.emplace(Title(error), &error);
  }
  return errors;
}

std::string Ending(const Result& result) {
  std::string text;
  for (const auto& [title, error] : ErrorsOf(result)) text += (text.empty() ? "" : ", ") + title;
  return text.empty() ? "success" : text;
}

// "all_reduce x2 'grads' of 1 MiB on first"
std::string CallOf(const OpResult& op) {
  return op.op + (op.repeat == 1 ? "" : fmt::format(" x{}", op.repeat)) +
         (op.name.empty() ? "" : " " + Quote(op.name)) + (op.bytes == 0 ? "" : " of " + SizeText(op.bytes)) +
         (op.group == kWorldGroup ? "" : " on " + op.group);
}

bool Moved(std::optional<Duration> before, std::optional<Duration> now, double tolerance) {
  return before && now &&
         static_cast<double>(std::abs((*now - *before).ps)) > tolerance * static_cast<double>(before->ps);
}

std::string Movement(std::optional<Duration> before, std::optional<Duration> now) {
  if (!before || !now) return "no time to compare";
  if (before == now) return "the same time";
  return fmt::format("{} -> {} us ({}{})", RoundedMicroseconds(before), RoundedMicroseconds(now),
                     before == Duration{} ? "" : PercentChange(*before, *now) + ", ",
                     now > before ? "slower" : "faster");
}

void CompareStep(size_t step, const OpResult& before, const OpResult& now, double tolerance,
                 std::vector<Drift>& drift) {
  const bool same_call = CallOf(before) == CallOf(now);
  const bool fails = !same_call || Moved(before.time, now.time, tolerance);
  const bool same_algorithm = before.algorithm == now.algorithm;
  if (!fails && same_algorithm) return;
  std::string message =
      fmt::format("step {}, {}{}: {}", step, CallOf(now), same_call ? "" : ", which was " + CallOf(before),
                  Movement(before.time, now.time));
  if (!same_algorithm) {
    message += fmt::format("; algorithm changed: {} -> {}", before.algorithm, now.algorithm);
  } else if (!now.algorithm.empty()) {
    message += fmt::format("; same algorithm ({})", now.algorithm);
  }
  drift.push_back({step, now.op, before.time, now.time, before.algorithm, now.algorithm, fails, message});
}

}  // namespace

void WriteBaseline(std::ostream& out, const Result& result) {
  const auto op_json = [](const OpResult& op) {
    return fmt::format(R"({{"op": "{}"{}{}{}, "bytes": {}, "algorithm": {}, "time_us": {}}})", op.op,
                       op.name.empty() ? "" : R"(, "name": )" + JsonString(op.name),
                       op.group == kWorldGroup ? "" : R"(, "group": )" + JsonString(op.group),
                       op.repeat == 1 ? "" : fmt::format(R"(, "repeat": {})", op.repeat), op.bytes,
                       JsonString(op.algorithm), TimeJson(op.time));
  };
  const auto error_json = [](const auto& entry) {
    return fmt::format(R"({{"kind": "{}", "code": {}}})", Name(entry.second->kind),
                       JsonString(entry.second->code));
  };
  out << fmt::format(
      "{{\"format\": 1,\n \"ranks\": {},\n \"time_us\": {},\n \"ops\": {},\n \"errors\": {}}}\n",
      result.ranks, TimeJson(result.time), JsonLines(result.ops, op_json),
      JsonLines(ErrorsOf(result), error_json));
}

Result LoadBaseline(const std::string& path) {
  const Field file = Field::Load(path);
  if (file["format"].Integer() != 1) file["format"].Fail("this version of hcclsim reads format 1 only");
  file.AllowKeys({"format", "ranks", "time_us", "ops", "errors"});
  Result result{.ranks = file["ranks"].Count(1, hccl::kMaxRanks), .time = ReadTime(file["time_us"])};
  for (const Field& error : file["errors"].Items()) {
    error.AllowKeys({"kind", "code"});
    result.errors.push_back({error["kind"].Choice<FailureKind>(kFailureKindNames), error["code"].Text()});
  }
  // A time that is missing would be a check that cannot fail.
  if (result.errors.empty()) file["time_us"].Text();
  for (const Field& op : file["ops"].Items()) {
    op.AllowKeys({"op", "name", "group", "repeat", "bytes", "algorithm", "time_us"});
    if (result.errors.empty()) op["time_us"].Text();
    result.ops.push_back({.op = op["op"].Text(),
                          .name = op["name"] ? op["name"].Text() : "",
                          .group = op["group"] ? op["group"].Text() : std::string(kWorldGroup),
                          .repeat = op["repeat"] ? op["repeat"].Count(1, UINT32_MAX) : 1,
                          .bytes = op["bytes"].Integer(),
                          .algorithm = op["algorithm"].Text(),
                          .time = ReadTime(op["time_us"])});
  }
  return result;
}

std::vector<Drift> FindDrift(const Result& baseline, const Result& result, double tolerance) {
  std::vector<Drift> drift;
  const auto compare = [&](std::string_view what, const auto& before, const auto& now) {
    if (before != now) drift.push_back({.message = fmt::format("{} changed: {} -> {}", what, before, now)});
  };
  compare("the outcome", Ending(baseline), Ending(result));
  compare("the number of ranks", baseline.ranks, result.ranks);
  compare("the number of steps", baseline.ops.size(), result.ops.size());
  for (size_t step = 0; step < std::min(baseline.ops.size(), result.ops.size()); ++step)
    CompareStep(step, baseline.ops[step], result.ops[step], tolerance, drift);
  if (Moved(baseline.time, result.time, tolerance)) {
    drift.push_back({.time_before = baseline.time,
                     .time = result.time,
                     .message = "total: " + Movement(baseline.time, result.time)});
  }
  return drift;
}

}  // namespace hcclsim
