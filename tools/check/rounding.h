#pragma once

#include <cstdint>
#include <limits>
#include <optional>

namespace hcclsim {

// How a step's floating-point results differ from exact ones, over all its ranks and elements.
struct RoundingReport {
  double max_error = 0;
  double error_bound = 0;  // The most that any order of reduction can be off by.
  double result_min = std::numeric_limits<double>::infinity();
  double result_max = -std::numeric_limits<double>::infinity();
  std::optional<double> exact;  // If the inputs were given, and so are the same in every element.
  uint64_t digest = 0;          // Of the bits of all results.
};

}  // namespace hcclsim
