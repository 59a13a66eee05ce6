#include "hccl_core/collective/all_to_all.h"

#include <algorithm>
#include <utility>

#include "hccl_core/types/alignment.h"

namespace hccl {
namespace {

// Positions [begin, end) in the hierarchy's order.
struct Span {
  RankId begin = 0;
  RankId end = 0;

  RankId size() const { return end - begin; }
  bool Contains(RankId position) const { return position >= begin && position < end; }
};

// A walk over the distances 1, 2, ... within `peers`, `window` of them at a time.
struct Walk {
  Span peers;
  Span skipped;
  RankId window = 1;
  Bytes first_slot = 0;
  Bytes slot_size = 0;
  bool copies_own_block = false;
};

Steps RunWalk(const RankCall& rank, Walk walk, Strand& strand) {
  const PairBlocks blocks(rank);
  const Hierarchy& hierarchy = rank.communicator->hierarchy();
  const RankId size = walk.peers.size();
  const RankId place = hierarchy.position[rank.rank] - walk.peers.begin;
  Exchange& exchange = rank.scratch->exchange;
  if (walk.copies_own_block && blocks.To(rank.rank).size > 0) {
    exchange.CopyBeside(
        {blocks.To(rank.rank).address, blocks.From(rank.rank).address, blocks.To(rank.rank).size});
  }
  for (RankId first = 1; first == 1 || first < size; first += walk.window) {
    Bytes largest = 1;
    for (Bytes piece = 0; piece * walk.slot_size < largest; ++piece) {
      for (RankId distance = first; distance < std::min(size, first + walk.window); ++distance) {
        const Bytes slot = walk.first_slot + ((distance - first) * walk.slot_size);
        for (const bool sends : {true, false}) {
          const RankId position = walk.peers.begin + ((place + (sends ? distance : size - distance)) % size);
          if (walk.skipped.Contains(position)) continue;
          const RankId peer = hierarchy.order[position];
          const UserBytes block = sends ? blocks.To(peer) : blocks.From(peer);
          largest = std::max(largest, block.size);
          (sends ? SendPiece : ReceivePiece)(rank, peer, 0, block.Piece(piece, walk.slot_size), slot);
        }
      }
      exchange.Emit(strand, rank.reduction());
      co_yield StepDone{};
    }
  }
}

Span GroupAround(const std::vector<uint32_t>& starts, RankId position) {
  const auto end = std::ranges::upper_bound(starts, position);
  return {*(end - 1), *end};
}

// The ranks that this one serves several at a time. RDMA peers beyond them are served one by one.
Span NearPeers(const RankCall& rank) {
  const Communicator& communicator = *rank.communicator;
  const Hierarchy& hierarchy = communicator.hierarchy();
  if (communicator.capabilities().network_inside_server) return {0, hierarchy.ranks()};
  const bool superpod_is_wired = communicator.device_type() == DevType::DEV_TYPE_910_93 &&
                                 !communicator.settings().inter_hccs_disabled &&
                                 !rank.communicator->endpoint(rank.rank).info().superPodId.empty();
  return GroupAround(superpod_is_wired ? hierarchy.superpod_starts : hierarchy.module_starts,
                     hierarchy.position[rank.rank]);
}

}  // namespace

PairBlocks::PairBlocks(const RankCall& rank) : rank_(&rank) {
  if (rank.call->counts.empty()) return;
  send_starts_ = receive_starts_ = {0};
  for (RankId peer = 0; peer < rank.communicator->size(); ++peer) {
    send_starts_.push_back(send_starts_.back() + Size(rank.rank, peer));
    receive_starts_.push_back(receive_starts_.back() + Size(peer, rank.rank));
  }
}

Steps RunDirectAllToAll(const RankCall& rank, Strand& strand) {
  const Span all{0, rank.communicator->size()};
  const Bytes room = rank.communicator->staging_size();
  const std::vector<Level>& levels = rank.plan->branches.front().levels;
  if (levels.front().algorithm->all_to_all == PairOrder::kOneByOne) {
    return RunWalk(rank, {.peers = all, .slot_size = room, .copies_own_block = true}, strand);
  }
  const Span near = NearPeers(rank);
  const RankId window = std::min(rank.communicator->capabilities().peers_at_once, all.size() - 1);
  const bool has_far_peers = near.size() < all.size();
  const Bytes slot_size = AlignDown(room / (window + (has_far_peers ? 1 : 0)));
  const Walk near_walk{.peers = near, .window = window, .slot_size = slot_size, .copies_own_block = true};
  if (!has_far_peers) return RunWalk(rank, near_walk, strand);

  std::vector<Steps> walks;
  walks.push_back(RunWalk(rank, near_walk, strand.Child(0, 2)));
  walks.push_back(
      RunWalk(rank, {.peers = all, .skipped = near, .first_slot = window * slot_size, .slot_size = slot_size},
              strand.Child(1, 2)));
  return Interleave(strand, std::move(walks));
}

}  // namespace hccl
