#include "tools/calibration/measurement.h"

#include <fmt/format.h>

#include <tuple>

#include "hccl_core/collective/plan.h"
#include "hccl_core/config/environment.h"
#include "hccl_core/rank_table/rank_table.h"
#include "tools/scenario/call_reader.h"
#include "tools/study/perf.h"

namespace hcclsim {

void StatedConditions::Set(const std::string& key, const Field& value) {
  if (value && !value.Text().empty()) fields.insert_or_assign(key, value);
}

void StatedConditions::SetVariable(std::string_view name, const Field& value) {
  const std::vector<std::string_view> known = hccl::KnownVariables();
  const auto index = FindWord(name, known);
  if (!index) {
    const auto nearest = NearestWord(name, known);
    value.Fail(Quote(name) + " is not one of HCCL's variables" +
               (nearest ? "; did you mean " + Quote(*nearest) + "?" : ""));
  }
  if (!value.Text().empty()) env[std::string(known[*index])] = value.Text();
}

void StatedConditions::Assign(const Field& assignment) {
  const std::string_view text = assignment.Text();
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos) assignment.Fail(Quote(text) + " has no value; expected NAME=VALUE");
  SetVariable(Trim(text.substr(0, equals)),
              Field::Literal(std::string(Trim(text.substr(equals + 1))), assignment.Place()));
}

StatedConditions StatedConditions::Over(StatedConditions weaker) const {
  StatedConditions both = *this;
  both.fields.merge(weaker.fields);
  both.env.merge(weaker.env);
  return both;
}

Conditions StatedConditions::Complete(const std::string& place, uint32_t full_server) const {
  const auto field = [&](std::string_view key) {
    const auto found = fields.find(key);
    return found == fields.end() ? Field::Absent(place) : found->second;
  };
  const auto count = [&](std::string_view key) {
    return field(key) ? field(key).Count(1, hccl::kMaxRanks) : 0;
  };
  Conditions conditions{.ranks = count("ranks"), .servers = count("servers"), .env = env};
  const uint32_t devices = count("devices_per_server");
  if (conditions.ranks == 0) conditions.ranks = devices * std::max(conditions.servers, 1U);

  std::vector<std::string_view> missing;
  if (!field("collective")) missing.emplace_back("which collective ran (give --op)");
  if (conditions.ranks == 0) missing.emplace_back("on how many ranks (give --ranks)");
  if (!missing.empty())
    throw InputError(fmt::format("{}: nothing says {}", place, fmt::join(missing, " or ")));

  if (conditions.servers == 0)
    conditions.servers = 1 + ((conditions.ranks - 1) / (devices > 0 ? devices : full_server));
  if (conditions.ranks % conditions.servers != 0) {
    throw InputError(
        fmt::format("{}: {} ranks do not spread evenly over {} servers; expected a count of "
                    "servers that divides them",
                    place, conditions.ranks, conditions.servers));
  }
  conditions.op = ReadBenchmarkOp(field("collective"));
  if (field("dtype")) conditions.data_type = ReadDataType(field("dtype"));
  conditions.device_time = field("device_time") && field("device_time").Bool();
  return conditions;
}

double ReadMeasuredTime(const Field& field, double microseconds_per_unit) {
  const std::string& text = field.Text();
  const double time =
      text.ends_with('s') ? field.Time().InMicroseconds() : field.Number() * microseconds_per_unit;
  if (time < 1e-3 || time > 1e10) field.Fail(Quote(text) + " is out of range; expected 1 ns to 10,000 s");
  return time;
}

hccl::Bytes ReadMeasuredSize(const Field& field) {
  const hccl::Bytes size = field.Size();
  if (size == 0 || size > hccl::kMaxBufferBytes) field.Fail("expected a size from 1 byte to 64 TiB");
  return size;
}

std::vector<Measurement> WithRepeatsJoined(const std::vector<Measurement>& measurements) {
  std::map<std::tuple<Conditions, hccl::Bytes, bool>, Measurement> joined;
  for (const Measurement& each : measurements) {
    const auto [entry, is_new] = joined.try_emplace({each.conditions, each.bytes, each.size_is_exact}, each);
    std::vector<double>& times = entry->second.times_us;
    if (!is_new) times.insert(times.end(), each.times_us.begin(), each.times_us.end());
  }
  std::vector<Measurement> result;
  result.reserve(joined.size());
  for (auto& [key, each] : joined) result.push_back(std::move(each));
  return result;
}

}  // namespace hcclsim
