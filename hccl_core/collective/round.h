#pragma once

#include <vector>

#include "hccl_core/collective/partition.h"
#include "hccl_core/collective/rank_call.h"

namespace hccl {

enum class UserBuffer : uint8_t { kInput, kOutput };

// One staging round of a branch: the vector that it works on, and where that vector's bytes lie in the user's
// buffers and in the staging buffer.
class Round {
 public:
  Round(const RankCall& rank, const Branch& branch, Bytes index);
  Round(const Round&) = delete;
  Round& operator=(const Round&) = delete;

  static Bytes Count(const RankCall& rank, const Branch& branch);

  // One slice per block; for a vector, one per rank.
  const Partition& partition() const { return partition_; }

  // The same on every rank.
  Bytes StagingOffset(Bytes offset) const {
    return staging_base_ + (branch_->slices_per_staged == 1 ? offset : CompactOffset(offset));
  }
  Bytes staging_base() const { return staging_base_; }

  // Calls visit(user address, part of `range`) for each contiguous piece of `range` in that buffer.
  template <typename Visit>
  void ForPieces(UserBuffer buffer, Range range, Visit visit) const {
    while (range.begin < range.end) {
      Range piece = range;
      const Address address = Locate(buffer, piece);
      visit(address, piece);
      range.begin = piece.end;
    }
  }

  // Of a range that is contiguous there, and not empty.
  Address OutputAddress(Range range) const { return Locate(UserBuffer::kOutput, range); }

  // The copies that bring `range` into the staging buffer, or out of it.
  template <typename Visit>
  void ForCopies(UserBuffer buffer, Range range, Visit visit) const {
    ForPieces(buffer, range, [&](Address user, Range piece) {
      const Address staged = rank_->staging() + StagingOffset(piece.begin);
      visit(buffer == UserBuffer::kInput ? Copy{user, staged, piece.size()}
                                         : Copy{staged, user, piece.size()});
    });
  }

 private:
  // This round's bytes of a block, or of the vector, that has `size` bytes.
  Range PartOf(Bytes size) const;
  Bytes BlockSize(RankId owner) const { return BlockCount(*rank_->call, owner) * rank_->element_size(); }
  RankId OwnerAt(int place) const;
  Bytes CompactOffset(Bytes offset) const;
  // Shortens `piece` to what is contiguous in the buffer.
  Address Locate(UserBuffer buffer, Range& piece) const;

  const RankCall* rank_;
  const Branch* branch_;
  Bytes index_;
  Bytes staging_base_;
  Bytes staged_slice_size_ = 0;
  // The staged vector is the larger user buffer, byte for byte.
  bool mirrors_user_ = false;
  std::vector<Bytes> bounds_;
  Partition partition_;
};

}  // namespace hccl
