#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "hccl_core/collective/call.h"
#include "tools/scenario/field.h"

namespace hcclsim {

using Variables = std::map<std::string, std::string>;

// How a benchmark was run, the size apart.
struct Conditions {
  hccl::Op op = hccl::Op::kAllReduce;
  uint32_t ranks = 0;
  uint32_t servers = 0;
  hccl::DataType data_type = hccl::DataType::FP32;
  bool device_time = false;  // The host is left out, as by `perf -t 1`.
  Variables env;

  auto operator<=>(const Conditions&) const = default;
};

// One call at one size, and every time that was measured for it.
struct Measurement {
  Conditions conditions;
  hccl::Bytes bytes = 0;
  // A log has the size that ran. A table's is taken as `perf -b` takes it, which aligns it.
  bool size_is_exact = false;
  std::vector<double> times_us;
  std::string place;  // "file:line"
};

// What flags, a file's name, a command line or a row of a table say of the conditions.
struct StatedConditions {
  // By the key of their column: collective, ranks, servers, dtype, device_time and devices_per_server.
  std::map<std::string, Field, std::less<>> fields;
  Variables env;

  // Both ignore what is absent or empty.
  void Set(const std::string& key, const Field& value);
  void SetVariable(std::string_view name, const Field& value);
  // `NAME=VALUE`
  void Assign(const Field& assignment);
  // With the gaps filled from `weaker`.
  StatedConditions Over(StatedConditions weaker) const;
  // Throws an InputError at `place` that says what is missing. Servers are full unless stated.
  Conditions Complete(const std::string& place, uint32_t full_server) const;
};

// Of one call, in microseconds. Throws InputError.
double ReadMeasuredTime(const Field& field, double microseconds_per_unit = 1);
hccl::Bytes ReadMeasuredSize(const Field& field);

// Joins the measurements of one call and size, so that each is simulated once.
std::vector<Measurement> WithRepeatsJoined(const std::vector<Measurement>& measurements);

}  // namespace hcclsim
