#include <algorithm>

#include "hccl_core/collective/all_to_all.h"
#include "hccl_core/types/alignment.h"

namespace hccl {
namespace {

// The first half of the staging buffer has a slot for each (receiving module, sender's place); the second
// half has one for each (sending module, sender's place).
class Relay {
 public:
  Relay(const RankCall& rank, RankId module_size)
      : rank_(rank),
        blocks_(rank),
        exchange_(rank.scratch->exchange),
        order_(rank.communicator->hierarchy().order),
        slot_size_(std::min(rank.plan->branches.front().round_size, rank.plan->largest_pair)),
        module_size_(module_size),
        modules_(rank.communicator->size() / module_size),
        module_(rank.communicator->hierarchy().position[rank.rank] / module_size),
        place_(rank.communicator->hierarchy().position[rank.rank] % module_size) {}

  RankId modules() const { return modules_; }
  Bytes rounds() const { return DivideUp(rank_.plan->largest_pair, slot_size_); }

  // Gathers, from this module's ranks, what they have for the rank at this place `distance` modules ahead.
  void GatherInside(Bytes round, RankId distance) {
    const RankId target = (module_ + distance) % modules_;
    for (RankId place = 0; place < module_size_; ++place) {
      const UserBytes piece = blocks_.To(RankAt(target, place)).Piece(round, slot_size_);
      if (place == place_) {
        if (piece.size > 0)
          exchange_.CopyBeside({piece.address, rank_.staging() + Slot(target, place_), piece.size});
        continue;
      }
      if (piece.size > 0) {
        const Link& link = LinkTo(module_, place);
        exchange_.Move(link, InstructionType::WRITE,
                       {piece.address, link.remote_scratch + Slot(target, place_), piece.size});
      }
      if (RelayedSize(round, target, place) > 0) exchange_.Serve(LinkTo(module_, place));
    }
  }

  // Sends what GatherInside brought together for that distance, and takes in what comes from as far behind.
  void SendAcross(Bytes round, RankId distance) {
    const RankId target = (module_ + distance) % modules_;
    const RankId source = (module_ + modules_ - distance) % modules_;
    for (RankId place = 0; place < module_size_; ++place) {
      const Address gathered = rank_.staging() + Slot(target, place);
      const Bytes size = RelayedSize(round, target, place);
      const UserBytes piece = blocks_.From(RankAt(source, place)).Piece(round, slot_size_);
      if (distance == 0) {
        if (size > 0) exchange_.CopyBeside({gathered, piece.address, size});
        continue;
      }
      if (size > 0) {
        const Link& link = LinkTo(target, place_);
        exchange_.Move(link, InstructionType::WRITE,
                       {gathered, link.remote_scratch + rank_.landing_offset() + Slot(module_, place), size});
      }
      if (piece.size > 0) {
        const Link& link = LinkTo(source, place_);
        exchange_.Serve(link);
        exchange_.CopyAfter(link, {rank_.staging() + rank_.landing_offset() + Slot(source, place),
                                   piece.address, piece.size});
      }
    }
  }

 private:
  RankId RankAt(RankId module, RankId place) const { return order_[(module * module_size_) + place]; }
  Bytes Slot(RankId module, RankId place) const { return ((module * module_size_) + place) * slot_size_; }
  const Link& LinkTo(RankId module, RankId place) const {
    return rank_.communicator->LinkBetween(rank_.rank, RankAt(module, place));
  }
  Bytes RelayedSize(Bytes round, RankId target, RankId place) const {
    return UserBytes{0, blocks_.Size(RankAt(module_, place), RankAt(target, place_))}
        .Piece(round, slot_size_)
        .size;
  }

  const RankCall& rank_;
  PairBlocks blocks_;
  Exchange& exchange_;
  const std::vector<RankId>& order_;
  Bytes slot_size_;
  RankId module_size_;
  RankId modules_;
  RankId module_;
  RankId place_;
};

}  // namespace

Steps RunRelayedAllToAll(const RankCall& rank, Strand& strand) {
  const std::vector<Level>& levels = rank.plan->branches.front().levels;
  const bool pipelined = levels.size() == 1;
  Relay relay(rank, static_cast<RankId>(pipelined ? levels.front().group_starts[1] : levels.front().size));
  const RankId modules = relay.modules();
  const bool one_by_one = pipelined || levels.back().algorithm->all_to_all == PairOrder::kOneByOne;
  Exchange& exchange = rank.scratch->exchange;
  for (Bytes round = 0; round < relay.rounds(); ++round) {
    // This module's own turn comes last, when the network has nothing left to wait for.
    for (RankId distance = 1; distance <= (pipelined ? 1 : modules); ++distance)
      relay.GatherInside(round, distance % modules);
    exchange.Emit(strand, rank.reduction());
    for (RankId distance = 1; distance <= modules; ++distance) {
      relay.SendAcross(round, distance % modules);
      if (pipelined && distance < modules) relay.GatherInside(round, (distance + 1) % modules);
      if (!one_by_one && distance < modules) continue;
      exchange.Emit(strand, rank.reduction());
      co_yield StepDone{};
    }
  }
}

}  // namespace hccl
