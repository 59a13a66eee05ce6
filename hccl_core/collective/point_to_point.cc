#include "hccl_core/collective/point_to_point.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "hccl_core/collective/staged_message.h"
#include "hccl_core/types/alignment.h"

namespace hccl {
namespace {

// Links of their own, so that a send can meet only a recv, and a batch only a batch.
constexpr uint32_t kSingleChannel = 126;
constexpr uint32_t kBatchChannel = 127;
// A stream for each slot and direction fits the chips' limit, and a prime keeps the usual distances apart.
constexpr RankId kBatchSlots = 19;

struct Parcel {
  RankId peer;
  RankId distance;  // From sender to receiver, which both ends know.
  UserBytes bytes;
};

// The messages that go one way through one slot of the staging buffer.
struct Lane {
  bool sends = false;
  uint32_t channel = 0;
  Bytes slot = 0;
  Bytes slot_size = 0;
  std::vector<Parcel> parcels;
};

// All ranks serve a slot's messages in the order of their distance, so none waits for one that waits for it.
Steps RunLane(const RankCall& rank, Lane lane, Strand& strand) {
  std::ranges::stable_sort(lane.parcels, {}, &Parcel::distance);
  for (const Parcel& parcel : lane.parcels) {
    for (Bytes piece = 0; piece < DivideUp(parcel.bytes.size, lane.slot_size); ++piece) {
      const StagedPiece staged(rank, parcel.peer, lane.channel, parcel.bytes.Piece(piece, lane.slot_size),
                               lane.slot);
      lane.sends ? staged.Send() : staged.Receive();
      rank.scratch->exchange.Emit(strand, rank.reduction());
      co_yield StepDone{};
    }
  }
}

RankId SlotCount(const RankCall& rank) {
  if (rank.call->op != Op::kBatchSendRecv) return 1;
  const RankId peers = std::max(1U, rank.communicator->size() - 1);
  return rank.communicator->capabilities().staged ? std::min(peers, kBatchSlots) : peers;
}

}  // namespace

Steps RunPointToPoint(const RankCall& rank, Strand& strand) {
  const RankId ranks = rank.communicator->size();
  const RankId slots = SlotCount(rank);
  const Bytes slot_size = SlotSize(rank.communicator->staging_size(), slots);
  const uint32_t channel = rank.call->op == Op::kBatchSendRecv ? kBatchChannel : kSingleChannel;

  std::map<std::pair<RankId, bool>, Lane> lanes;
  std::vector<UserBytes> own_sends;
  std::vector<UserBytes> own_receives;
  Address next_send = rank.input;
  Address next_receive = rank.output;
  for (const auto& [is_send, peer, count] : rank.call->messages) {
    Address& next = is_send ? next_send : next_receive;
    const UserBytes bytes{next, count * rank.element_size()};
    next += bytes.size;
    if (peer == rank.rank) {
      (is_send ? own_sends : own_receives).push_back(bytes);
      continue;
    }
    const RankId distance = (is_send ? ranks + peer - rank.rank : ranks + rank.rank - peer) % ranks;
    const RankId slot = (distance - 1) % slots;
    const auto lane =
        lanes.try_emplace({slot, is_send}, Lane{is_send, channel, slot * slot_size, slot_size}).first;
    lane->second.parcels.push_back({peer, distance, bytes});
  }

  for (size_t i = 0; i < own_sends.size(); ++i) {
    strand.Emit(Copy{own_sends[i].address, own_receives[i].address, own_sends[i].size}.AsInstruction());
  }
  std::vector<Steps> parts;
  for (auto& [key, lane] : lanes) {
    Strand& child = strand.Child(static_cast<uint32_t>(parts.size()), static_cast<uint32_t>(lanes.size()));
    parts.push_back(RunLane(rank, std::move(lane), child));
  }
  return Interleave(strand, std::move(parts));
}

}  // namespace hccl
