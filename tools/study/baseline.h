#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "tools/workload/result.h"

namespace hcclsim {

// A baseline is the part of a Result that a regression shows in: times, algorithms and errors.

void WriteBaseline(std::ostream& out, const Result& result);
// Throws InputError.
Result LoadBaseline(const std::string& path);

// One thing that differs from the baseline.
struct Drift {
  std::optional<size_t> step;  // Unset for the job as a whole.
  std::string op;
  std::optional<Duration> time_before;
  std::optional<Duration> time;
  std::string algorithm_before;
  std::string algorithm;
  bool fails = true;  // Another algorithm alone does not.
  std::string message;
};

// `tolerance` is a fraction of the baseline's time, either way.
std::vector<Drift> FindDrift(const Result& baseline, const Result& result, double tolerance);

}  // namespace hcclsim
