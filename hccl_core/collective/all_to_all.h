#pragma once

#include <vector>

#include "hccl_core/collective/rank_call.h"
#include "hccl_core/collective/staged_message.h"
#include "hccl_core/collective/strand.h"

namespace hccl {

// Where one rank's blocks of an all-to-all lie in its buffers.
class PairBlocks {
 public:
  explicit PairBlocks(const RankCall& rank);

  Bytes Size(RankId from, RankId to) const {
    return PairCount(*rank_->call, from, to, rank_->communicator->size()) * rank_->element_size();
  }
  UserBytes To(RankId peer) const {
    return {rank_->input + Start(send_starts_, peer), Size(rank_->rank, peer)};
  }
  UserBytes From(RankId peer) const {
    return {rank_->output + Start(receive_starts_, peer), Size(peer, rank_->rank)};
  }

 private:
  Bytes Start(const std::vector<Bytes>& starts, RankId peer) const {
    return starts.empty() ? peer * Size(0, 0) : starts[peer];
  }

  const RankCall* rank_;
  // Empty when all blocks are equal.
  std::vector<Bytes> send_starts_;
  std::vector<Bytes> receive_starts_;
};

// Every block goes straight to its receiver, a window of peers at a time.
Steps RunDirectAllToAll(const RankCall& rank, Strand& strand);
// Blocks first move inside a module, to the rank at their receiver's place, which sends a module's worth
// across.
Steps RunRelayedAllToAll(const RankCall& rank, Strand& strand);

}  // namespace hccl
