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

// A vector core tells its readers of its progress this often, so copying in and reading overlap closely.
constexpr Bytes kAivPieceSize = 760 * kKiB;

// A walk over the distances 1, 2, ... within `peers`, `window` of them at a time, once for each piece of the
// blocks.
struct Walk {
  Span peers;
  Span skipped;
  RankId window = 1;
  Bytes first_slot = 0;
  Bytes slot_size = 0;
  // There are two sets of slots, so that a step's pieces can be copied in during the step before.
  bool has_spare_slots = false;
  bool always_lands = false;
  bool copies_own_block = false;
};

class Walker {
 public:
  Walker(const RankCall& rank, const Walk& walk)
      : rank_(rank),
        walk_(walk),
        blocks_(rank),
        hierarchy_(rank.communicator->hierarchy()),
        windows_(std::max<Bytes>(1, DivideUp(walk.peers.size() - 1, walk.window))) {
    Bytes largest = 1;
    for (RankId position = walk.peers.begin; position < walk.peers.end; ++position) {
      const RankId peer = hierarchy_.order[position];
      if (peer != rank.rank && !walk.skipped.Contains(position))
        largest = std::max({largest, blocks_.To(peer).size, blocks_.From(peer).size});
    }
    steps_ = windows_ * DivideUp(largest, walk.slot_size);
  }

  Bytes steps() const { return steps_; }

  void AddStep(Bytes step) const {
    const UserBytes own = blocks_.To(rank_.rank);
    if (step == 0 && walk_.copies_own_block && own.size > 0) {
      rank_.scratch->exchange.CopyBeside({own.address, blocks_.From(rank_.rank).address, own.size});
    }
    ForPieces(step, false, [&](const StagedPiece& piece) { piece.Receive(walk_.always_lands); });
    ForPieces(step, true,
              [&](const StagedPiece& piece) { IsStagedEarly(step) ? piece.SendStaged() : piece.Send(); });
    if (IsStagedEarly(step + 1))
      ForPieces(step + 1, true, [](const StagedPiece& piece) { piece.StageBeside(); });
  }

 private:
  // Only the vector cores also look ahead from one piece of the blocks to the next.
  bool IsStagedEarly(Bytes step) const {
    return walk_.has_spare_slots && step > 0 &&
           (step % windows_ != 0 || rank_.plan->expansion == Expansion::kAiv);
  }

  template <typename Visit>
  void ForPieces(Bytes step, bool sends, Visit visit) const {
    const RankId size = walk_.peers.size();
    const RankId place = hierarchy_.position[rank_.rank] - walk_.peers.begin;
    const RankId first = 1 + (static_cast<RankId>(step % windows_) * walk_.window);
    const Bytes slots_before = walk_.has_spare_slots ? step % 2 * walk_.window : 0;
    for (RankId distance = first; distance < std::min(size, first + walk_.window); ++distance) {
      const RankId position = walk_.peers.begin + ((place + (sends ? distance : size - distance)) % size);
      const RankId peer = hierarchy_.order[position];
      const UserBytes piece =
          (sends ? blocks_.To(peer) : blocks_.From(peer)).Piece(step / windows_, walk_.slot_size);
      if (piece.size == 0 || walk_.skipped.Contains(position)) continue;
      visit(StagedPiece(rank_, peer, 0, piece,
                        walk_.first_slot + ((slots_before + distance - first) * walk_.slot_size)));
    }
  }

  const RankCall& rank_;
  Walk walk_;
  PairBlocks blocks_;
  const Hierarchy& hierarchy_;
  Bytes windows_;
  Bytes steps_ = 0;
};

Steps RunWalk(const RankCall& rank, Walk walk, Strand& strand) {
  const Walker walker(rank, walk);
  for (Bytes step = 0; step < walker.steps(); ++step) {
    walker.AddStep(step);
    rank.scratch->exchange.Emit(strand, rank.reduction());
    co_yield StepDone{};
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
  const Capabilities& chip = rank.communicator->capabilities();
  const bool on_aiv = rank.plan->expansion == Expansion::kAiv;
  const bool always_lands = levels.front().algorithm->all_to_all == PairOrder::kTogetherStaged;
  const bool has_spare_slots = !chip.network_inside_server && !always_lands;
  const bool has_far_peers = near.size() < all.size();
  const RankId window = std::min(
      on_aiv ? std::max(Strand::kFullWidth, chip.peers_at_once) : chip.peers_at_once, all.size() - 1);
  const RankId near_slots = has_spare_slots ? 2 * window : window;
  Bytes slot_size = SlotSize(room, near_slots + (has_far_peers ? 1 : 0));
  if (on_aiv && has_spare_slots) slot_size = std::min(slot_size, kAivPieceSize);
  const Walk near_walk{.peers = near,
                       .window = window,
                       .slot_size = slot_size,
                       .has_spare_slots = has_spare_slots,
                       .always_lands = always_lands,
                       .copies_own_block = true};
  if (!has_far_peers) return RunWalk(rank, near_walk, strand);

  std::vector<Steps> walks;
  walks.push_back(RunWalk(rank, near_walk, strand.Child(0, 2)));
  walks.push_back(RunWalk(
      rank, {.peers = all, .skipped = near, .first_slot = near_slots * slot_size, .slot_size = slot_size},
      strand.Child(1, 2)));
  return Interleave(strand, std::move(walks));
}

}  // namespace hccl
