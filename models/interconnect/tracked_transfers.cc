#include "models/interconnect/tracked_transfers.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "models/interconnect/cut.h"

namespace hcclsim {
namespace {

// An event's tag is one of these, and a transfer's slot.
enum class Event : uint8_t { kArrives, kDelayEnds, kPatienceEnds };
constexpr uint32_t kEventKinds = 4;

uint32_t Tag(Event event, uint32_t slot) { return (slot * kEventKinds) + static_cast<uint32_t>(event); }

}  // namespace

uint32_t TrackedTransfers::Admit(hccl::RankId rank, double bytes, sim::Callback done) {
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<uint32_t>(transfers_.size()));
    transfers_.emplace_back();
  }
  const uint32_t slot = free_slots_.back();
  free_slots_.pop_back();
  Transfer& transfer = transfers_[slot];
  transfer.stage = Stage::kDelayed;
  transfer.rank = rank;
  transfer.bytes = bytes;
  transfer.done = done;
  transfer.sent = cabling_.engine.now();
  transfer.cut_by.reset();
  return slot;
}

void TrackedTransfers::Send(hccl::ConnectionId connection, Direction direction, double bytes, Duration delay,
                            sim::Callback done) {
  const uint32_t slot = Admit(cabling_.connections[connection].rank, bytes, done);
  Transfer& transfer = transfers_[slot];
  transfer.inside = false;
  transfer.connection = connection;
  transfer.direction = direction;
  delay == Duration{} ? Reroute(slot) : cabling_.engine.After(delay, {this, Tag(Event::kDelayEnds, slot)});
}

void TrackedTransfers::CopyInside(hccl::RankId rank, double bytes, sim::Callback done) {
  const uint32_t slot = Admit(rank, bytes, done);
  transfers_[slot].inside = true;
  Reroute(slot);
}

void TrackedTransfers::RerouteAll() {
  for (uint32_t slot = 0; slot < transfers_.size(); ++slot) {
    if (transfers_[slot].stage >= Stage::kStalled) Reroute(slot);
  }
}

void TrackedTransfers::Handle(uint32_t tag) {
  const uint32_t slot = tag / kEventKinds;
  Transfer& transfer = transfers_[slot];
  switch (static_cast<Event>(tag % kEventKinds)) {
    case Event::kArrives:
      Stop(slot, 0, true);
      transfer.stage = Stage::kFree;
      free_slots_.push_back(slot);
      if (const sim::Callback done = transfer.done; done.handler != nullptr) done();
      break;
    case Event::kDelayEnds:
      Reroute(slot);
      break;
    case Event::kPatienceEnds:
      if (WillGiveUp(transfer) && transfer.stalled_at + patience_ <= cabling_.engine.now())
        cabling_.engine.Stop();
      break;
  }
}

// Empty if it has no way to go.
std::span<const sim::Hop> TrackedTransfers::HopsOf(const Transfer& transfer) const {
  if (!transfer.inside) return cabling_.connections.PathOf(transfer.connection, transfer.direction).Hops();
  return {&cabling_.memory_hops[transfer.rank],
          cabling_.timeline.IsDead(transfer.rank, cabling_.engine.now()) ? 0U : 1U};
}

void TrackedTransfers::Reroute(uint32_t slot) {
  Transfer& transfer = transfers_[slot];
  const std::span<const sim::Hop> hops = HopsOf(transfer);
  if (transfer.stage == Stage::kMoving) {
    if (!hops.empty() && hops.data() == transfer.hops.data()) return;
    Stop(slot, cabling_.network->Cancel(transfer.flow), false);
  }
  if (hops.empty()) {
    if (transfer.stage != Stage::kStalled) Stall(slot);
    return;
  }
  transfer.stage = Stage::kMoving;
  transfer.hops = hops;
  transfer.flow = cabling_.network->Start(hops, transfer.bytes, {this, Tag(Event::kArrives, slot)});
  if (transfer.inside) return;
  background_.JobFlowStarts();
  if (cabling_.observer != nullptr) cabling_.observer->OnFlowStart(EventOf(slot));
}

void TrackedTransfers::Stall(uint32_t slot) {
  Transfer& transfer = transfers_[slot];
  transfer.stage = Stage::kStalled;
  transfer.stalled_at = cabling_.engine.now();
  if (transfer.inside) return;
  if (patience_ < Duration::Never())
    cabling_.engine.After(patience_, {this, Tag(Event::kPatienceEnds, slot)});
  if (cabling_.observer == nullptr) return;
  const std::vector<CableId> cut = CablesThatCut(cabling_, transfer.connection, transfer.direction);
  if (!cut.empty()) transfer.cut_by = cut.front();
}

void TrackedTransfers::Stop(uint32_t slot, double bytes_left, bool arrived) {
  Transfer& transfer = transfers_[slot];
  const double moved = std::exchange(transfer.bytes, bytes_left) - bytes_left;
  if (transfer.inside) return;
  background_.JobFlowStops();
  if (cabling_.observer == nullptr) return;
  FlowEvent event = EventOf(slot);
  event.bytes_moved = moved;
  event.arrived = arrived;
  cabling_.observer->OnFlowStop(event);
}

inline FlowEvent TrackedTransfers::EventOf(uint32_t slot) const {
  const Transfer& transfer = transfers_[slot];
  const Connection& connection = cabling_.connections[transfer.connection];
  return {.kind = transfer.done.handler != nullptr ? FlowEvent::Kind::kAwaited : FlowEvent::Kind::kUnawaited,
          .transfer = slot,
          .connection = transfer.connection,
          .from = connection.Sender(transfer.direction),
          .to = connection.Receiver(transfer.direction),
          .hops = transfer.hops,
          .sent = transfer.sent,
          .now = cabling_.engine.now(),
          .cut_by = transfer.cut_by};
}

// A dead device does not.
bool TrackedTransfers::WillGiveUp(const Transfer& transfer) const {
  return transfer.stage == Stage::kStalled && !cabling_.timeline.IsDead(transfer.rank, cabling_.engine.now());
}

bool TrackedTransfers::AnyUnderWay() const {
  const auto is_dead = [&](hccl::RankId rank) {
    return cabling_.timeline.IsDead(rank, cabling_.engine.now());
  };
  return std::ranges::any_of(transfers_, [&](const Transfer& transfer) {
    return transfer.stage == Stage::kMoving ||
           (WillGiveUp(transfer) && !is_dead(cabling_.connections[transfer.connection].peer));
  });
}

std::optional<Failure> TrackedTransfers::Unreachable() const {
  const auto first = std::ranges::min_element(transfers_, {}, [&](const Transfer& transfer) {
    return std::tuple(transfer.stage != Stage::kStalled, !WillGiveUp(transfer), transfer.stalled_at);
  });
  if (first == transfers_.end() || first->stage != Stage::kStalled) return std::nullopt;
  return WillGiveUp(*first)
             ? UnreachableFailure(cabling_, first->connection, first->direction, first->stalled_at)
             : DeadDeviceFailure(cabling_, first->rank);
}

}  // namespace hcclsim
