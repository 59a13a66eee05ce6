#pragma once

#include <algorithm>

#include "hccl_core/collective/rank_call.h"

namespace hccl {

// Bytes of a user buffer.
struct UserBytes {
  Address address = 0;
  Bytes size = 0;

  // The `index`th piece of `piece_size` bytes; empty past the end.
  UserBytes Piece(Bytes index, Bytes piece_size) const {
    const Bytes begin = std::min(size, index * piece_size);
    return {address + begin, std::min(piece_size, size - begin)};
  }
};

// A piece of a message on its way through the slot at offset `slot`: in the sender's first half of the
// staging buffer, the receiver's second half, or both, as the link requires. It adds to the rank's exchange.
class StagedPiece {
 public:
  // `piece` is not empty.
  StagedPiece(const RankCall& rank, RankId peer, uint32_t channel, UserBytes piece, Bytes slot)
      : rank_(rank),
        exchange_(rank.scratch->exchange),
        link_(rank.communicator->LinkBetween(rank.rank, peer, channel)),
        piece_(piece),
        slot_(slot) {}

  void Send() const;
  // Send() in two steps, so that the copy can run beside the step before.
  void StageBeside() const;
  void SendStaged() const;

  // `always_lands`: also where it could be read straight into the user's buffer.
  void Receive(bool always_lands = false) const;

 private:
  bool NeedsStaging() const {
    return link_.port.IsP2P() || (link_.port.IsRdma() && rank_.communicator->capabilities().staged);
  }
  Copy CopyIn() const { return {piece_.address, rank_.staging() + slot_, piece_.size}; }

  const RankCall& rank_;
  Exchange& exchange_;
  const Link& link_;
  UserBytes piece_;
  Bytes slot_;
};

}  // namespace hccl
