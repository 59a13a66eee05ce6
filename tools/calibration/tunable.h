#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/cluster/chip_profile.h"

namespace hcclsim {

// One for each Tunable. A cost is a number in the form in which simulated time grows with it, piecewise
// linearly: microseconds, microseconds a byte, 1 / efficiency, or 1 + overhead.
using Costs = std::vector<double>;

// A number of a chip profile that a fit may change.
struct Tunable {
  enum class Kind : uint8_t { kTime, kRate, kEfficiency, kOverhead };

  std::string key;
  Kind kind = Kind::kTime;
  double start = 0;  // All of these are costs.
  double least = 0;
  double most = 0;
  // The fit moves log(cost + offset), so that a cost can leave zero and come back to it.
  double offset = 0;
  // How far that logarithm is expected to move.
  double spread = 0;

  // A ratio only scales other costs; the others add time of their own.
  bool IsRatio() const { return kind == Kind::kEfficiency || kind == Kind::kOverhead; }
  // To the digits that are worth writing down.
  double Rounded(double cost) const;
};

std::vector<Tunable> TunablesOf(ChipProfile chip);
Costs StartOf(const std::vector<Tunable>& tunables);
ChipProfile WithCosts(ChipProfile chip, const Costs& costs);

}  // namespace hcclsim
