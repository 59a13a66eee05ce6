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
  // A sum over all that happened, so the order within an instant plays no part.
  uint64_t digest = 0;

  void Note(hccl::RankId rank, const hccl::Task& task, Duration end) {
    const uint64_t what = (task.size << 24U) + (uint64_t{rank} << 8U) + static_cast<uint64_t>(task.kind);
    const uint64_t mixed = ((static_cast<uint64_t>(end.ps) + 1) * sim::kGoldenGamma) ^ what;
    digest += (mixed ^ (mixed >> 29U)) * (mixed | 1U);
  }
};

}  // namespace hcclsim
