#include "hccl_core/collective/exchange.h"

#include <algorithm>

namespace hccl {

using enum InstructionType;

void Exchange::Emit(Strand& strand, Reduction reduction, bool acknowledge) {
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

// Phase by phase: every ready is posted before anything waits, so peers that share a lane cannot deadlock.
inline void Exchange::EmitHandshakes(const Interpreter& interpreter, Reduction reduction,
                                     bool acknowledge) const {
  for (const Peer& peer : peers_) {
    if (peer.serves) interpreter.Run({POST_READY, peer.link}, *peer.queue);
  }
  for (const Peer& peer : peers_) {
    if (peer.moves) EmitTransfers(interpreter, peer, reduction);
  }
  for (const Peer& peer : peers_) {
    if (!peer.serves) continue;
    interpreter.Run({WAIT_FIN, peer.link}, *peer.queue);
    if (acknowledge && peer.link->port.IsRdma()) interpreter.Run({POST_FIN_ACK, peer.link}, *peer.queue);
  }
  if (!acknowledge) return;
  for (const Peer& peer : peers_) {
    if (peer.moves && peer.link->port.IsRdma()) interpreter.Run({WAIT_FIN_ACK, peer.link}, *peer.queue);
  }
}

inline void Exchange::EmitTransfers(const Interpreter& interpreter, const Peer& peer,
                                    Reduction reduction) const {
  interpreter.Run({WAIT_READY, peer.link}, *peer.queue);
  for (uint32_t index = peer.first; index != kNone; index = transfers_[index].next) {
    const auto& [copy, next, type] = transfers_[index];
    InsValue ins{type, peer.link, copy.source, copy.target, copy.size, reduction};
    const bool carries_fin = next == kNone && peer.link->port.GetProto() == ConnectProtoType::UB &&
                             (type == WRITE || type == WRITE_REDUCE);
    if (carries_fin) ins.type = type == WRITE ? WRITE_WITH_FIN : WRITE_REDUCE_WITH_FIN;
    interpreter.Run(ins, *peer.queue);
    if (carries_fin) return;
  }
  interpreter.Run({POST_FIN, peer.link}, *peer.queue);
}

}  // namespace hccl
