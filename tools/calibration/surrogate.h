#pragma once

#include <span>
#include <vector>

#include "tools/calibration/tunable.h"

namespace hcclsim {

// How the simulated time of one measurement depends on the costs, near the surrogate's center.
struct Response {
  size_t measurement = 0;
  std::span<const double> measured;
  double tolerance = 0;  // The error to be expected, as a logarithm.

  double time = 0;
  // `time` over that of the least effort, which misses how ranks drift apart from call to call.
  double drift = 1;
  std::vector<bool> depends_on;  // Whether each cost can change the time at all.
  // Microseconds for a unit of each cost: at the center, and when that cost alone is large. Whatever the
  // other costs are, the time is at least floors[i] x cost i, as when the device waits for the host's
  // launches.
  std::vector<double> slopes;
  std::vector<double> floors;
};

// Indices of tunables.
using Selection = std::vector<size_t>;

// A stand-in for the simulator that is cheap enough to optimise: each time is linear in the costs, above
// floors.
struct Surrogate {
  std::span<const Tunable> tunables;
  Costs center;
  std::vector<Response> responses;

  double TimeAt(const Response& response, const Costs& costs) const;
  // A Cauchy loss on log(time / measured), and on each cost's distance from its start.
  double LossAt(const Costs& costs) const;

  // Moves the `free` costs of `from` to a minimum of the loss, by at most `radius` spreads.
  Costs Minimized(const Costs& from, const Selection& free, double radius) const;
  // The same from the center, and again from where each floor starts to bind: until then it has no gradient.
  Costs MinimizedPastFloors(const Selection& free, double radius) const;

  // `free`, by how much each cost tells that those before it do not. The data determine the first
  // `determined`.
  struct Ranking {
    Selection order;
    size_t determined = 0;
  };
  Ranking Rank(const Selection& free) const;
};

}  // namespace hcclsim
