#pragma once

#include <vector>

#include "hccl_core/collective/call.h"
#include "models/observer.h"

namespace hcclsim {

// A range of one rank's output, and the input that it must hold when the call ends. Ranks are indices in the
// communicator.
struct OutputRange {
  // As `source`: the range is the reduction of the same input range of all ranks.
  static constexpr hccl::RankId kAllRanks = hccl::kInvalidRank;

  hccl::Bytes offset = 0;
  hccl::Bytes size = 0;
  hccl::RankId source = 0;
  // In the source's input. A receive counts from the start of the send that it pairs with: the k-th send
  // from i to j that is not empty pairs with the k-th such receive of j from i.
  hccl::Bytes source_offset = 0;

  bool operator==(const OutputRange&) const = default;
};

// False for compute, an empty call, and instructions that stand for no op.
bool PromisesResult(const CallEvent& event);

// What `call` promises to `rank`, whatever the algorithm: ranges that are not empty, by ascending offset.
std::vector<OutputRange> MeaningOf(const hccl::Call& call, hccl::RankId rank, hccl::RankId rank_count);

}  // namespace hcclsim
