#include "hccl_core/collective/round.h"

#include <algorithm>

namespace hccl {
namespace {

Range ShareOf(const Branch& branch, Bytes size) {
  const auto cut = [size](Bytes eighths) { return std::min(size, AlignUp(size / kEighths * eighths)); };
  return {cut(branch.first_eighth), branch.end_eighth == kEighths ? size : cut(branch.end_eighth)};
}

Bytes VectorSize(const RankCall& rank) {
  return rank.call->op == Op::kBarrier ? kBarrierBytes : rank.call->count * rank.element_size();
}

}  // namespace

Bytes Round::Count(const RankCall& rank, const Branch& branch) {
  Bytes largest = ShareOf(branch, VectorSize(rank)).size();
  for (const uint64_t count : rank.call->counts)
    largest = std::max(largest, ShareOf(branch, count * rank.element_size()).size());
  return DivideUp(largest, branch.round_size);
}

Round::Round(const RankCall& rank, const Branch& branch, Bytes index)
    : rank_(&rank),
      branch_(&branch),
      index_(index),
      staging_base_(rank.communicator->staging_size() / kEighths * branch.first_eighth) {
  const auto ranks = static_cast<int>(rank.communicator->size());
  if (!HasBlocks(rank.call->op)) {
    partition_ = Partition::Aligned({0, PartOf(VectorSize(rank)).size()}, ranks, branch.alignment);
    staged_slice_size_ = partition_.Start(1);
    return;
  }
  if (rank.call->counts.empty()) {
    staged_slice_size_ = PartOf(BlockSize(0)).size();
    partition_ = Partition::Equal(staged_slice_size_, ranks);
  } else {
    bounds_ = {0};
    for (int place = 0; place < ranks; ++place) {
      const Bytes size = PartOf(BlockSize(OwnerAt(place))).size();
      staged_slice_size_ = std::max(staged_slice_size_, size);
      bounds_.push_back(bounds_.back() + size);
    }
    partition_ = Partition::At(bounds_);
  }
  const Bytes total =
      rank.call->counts.empty() ? BlockSize(0) * static_cast<Bytes>(ranks) : rank.plan->block_starts.back();
  mirrors_user_ = branch.block_owners.empty() && partition_.whole().size() == total;
}

Range Round::PartOf(Bytes size) const {
  const Range share = ShareOf(*branch_, size);
  const Bytes begin = std::min(share.end, share.begin + (index_ * branch_->round_size));
  return {begin, std::min(share.end, begin + branch_->round_size)};
}

RankId Round::OwnerAt(int place) const {
  return branch_->block_owners.empty() ? static_cast<RankId>(place)
                                       : branch_->block_owners[static_cast<size_t>(place)];
}

Bytes Round::CompactOffset(Bytes offset) const {
  const int slice = partition_.SliceAt(offset);
  return (static_cast<Bytes>(slice / branch_->slices_per_staged) * staged_slice_size_) + offset -
         partition_.Start(slice);
}

Address Round::Locate(UserBuffer buffer, Range& piece) const {
  const Call& call = *rank_->call;
  const Address base = buffer == UserBuffer::kInput ? rank_->input : rank_->output;
  if (!HasBlocks(call.op)) return base + PartOf(VectorSize(*rank_)).begin + piece.begin;

  const bool gathers = call.op == Op::kAllGather || call.op == Op::kAllGatherV;
  const bool holds_all_blocks = gathers == (buffer == UserBuffer::kOutput);
  if (holds_all_blocks && mirrors_user_) return base + piece.begin;

  const int place = partition_.SliceAt(piece.begin);
  const Range block = partition_.Slice(place);
  const RankId owner = OwnerAt(place);
  piece.end = std::min(piece.end, block.end);
  const Bytes in_block = PartOf(BlockSize(owner)).begin + piece.begin - block.begin;
  if (!holds_all_blocks) return base + in_block;
  return base + (call.counts.empty() ? owner * BlockSize(0) : rank_->plan->block_starts[owner]) + in_block;
}

}  // namespace hccl
