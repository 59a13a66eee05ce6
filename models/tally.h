#pragma once

#include <cstdint>

#include "hccl_core/platform/task.h"
#include "sim/random.h"
#include "sim/units.h"

namespace hcclsim {

// What every run counts, observed or not.
struct Tally {
  uint64_t tasks = 0;
  uint64_t transfers = 0;
  // The sum of weight x moment over all that happened, so the order within an instant plays no part.
  uint64_t digest = 0;

  static uint64_t WeightOf(const hccl::Task& task) {
    return (task.size * 64) + (2 * static_cast<uint64_t>(task.kind)) + 1;
  }
  void Note(hccl::RankId rank, Duration time, uint64_t weight) {
    const uint64_t moment =
        (static_cast<uint64_t>(time.ps) + (uint64_t{rank} << 47U) + 1) * sim::kGoldenGamma;
    digest += weight * (moment ^ (moment >> 29U));
  }
};

}  // namespace hcclsim
