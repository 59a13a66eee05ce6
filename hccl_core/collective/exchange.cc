#include "hccl_core/collective/exchange.h"

#include <algorithm>

namespace hccl {

[[gnu::flatten]] void Exchange::Emit(Strand& strand, Reduction reduction, bool acknowledge) {
  const Interpreter& interpreter = strand.interpreter();
  const uint32_t peer_lanes = AssignLanes(strand);
  const uint32_t lanes = peer_lanes + (beside_.empty() ? 0 : 1);
  if (lanes > 1) strand.Fork(lanes);

  for (const Copy& copy : beside_) interpreter.Run(copy.AsInstruction(), strand.Lane(peer_lanes));
  for (const auto& [copy, peer] : before_) interpreter.Run(copy.AsInstruction(), *peers_[peer].queue);
  EmitHandshakes(interpreter, reduction, acknowledge);
  for (const auto& [copy, peer] : after_) interpreter.Run(copy.AsInstruction(), *peers_[peer].queue);

  for (uint32_t lane = 1; lane < lanes; ++lane) strand.Release(lane);
  if (lanes > 1) strand.Await(lanes);
  for (const InsValue& ins : finally_) strand.Emit(ins);

  peers_.clear();
  transfers_.clear();
  before_.clear();
  after_.clear();
  beside_.clear();
  finally_.clear();
}

// Only moving data holds a queue up, so peers that are only served share the lanes of the others.
inline uint32_t Exchange::AssignLanes(Strand& strand) {
  const auto moving = static_cast<uint32_t>(std::ranges::count(peers_, true, &Peer::moves));
  if (moving <= 1) {
    for (Peer& peer : peers_) peer.queue = &strand.leader();
    return peers_.empty() ? 0 : 1;
  }
  const uint32_t lanes = std::min(moving, strand.width());
  uint32_t next_moving = 0;
  uint32_t next_served = 0;
  for (Peer& peer : peers_) peer.queue = &strand.Lane((peer.moves ? next_moving : next_served)++ % lanes);
  return lanes;
}

inline void Exchange::EmitHandshakes(const Interpreter& interpreter, Reduction reduction,
                                     bool acknowledge) const {
  const auto with = [&](const Peer& peer) { return Rendezvous{interpreter, *peer.link, *peer.queue}; };
  for (const Peer& peer : peers_) {
    if (peer.serves) with(peer).Offer();
  }
  for (const Peer& peer : peers_) {
    if (peer.moves) EmitTransfers(with(peer), peer.first, reduction);
  }
  for (const Peer& peer : peers_) {
    if (peer.serves) with(peer).AwaitEnd(acknowledge);
  }
  for (const Peer& peer : peers_) {
    if (peer.moves && acknowledge) with(peer).AwaitAcknowledgement();
  }
}

inline void Exchange::EmitTransfers(const Rendezvous& rendezvous, uint32_t first, Reduction reduction) const {
  rendezvous.Begin();
  if (first == kNone) {
    rendezvous.End();
    return;
  }
  const Transfer* transfer = &transfers_[first];
  for (; transfer->next != kNone; transfer = &transfers_[transfer->next])
    rendezvous.Move(transfer->type, transfer->copy, reduction);
  rendezvous.EndWith(transfer->type, transfer->copy, reduction);
}

}  // namespace hccl
