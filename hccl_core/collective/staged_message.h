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

// A piece of a message passes through the slot at offset `slot`: in the sender's first half of the staging
// buffer, the receiver's second half, or both, as the link requires. Both add to the rank's exchange, unless
// it is empty.
void SendPiece(const RankCall& rank, RankId peer, uint32_t channel, UserBytes piece, Bytes slot);
void ReceivePiece(const RankCall& rank, RankId peer, uint32_t channel, UserBytes piece, Bytes slot);

}  // namespace hccl
