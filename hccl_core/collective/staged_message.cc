#include "hccl_core/collective/staged_message.h"

namespace hccl {

void SendPiece(const RankCall& rank, RankId peer, uint32_t channel, UserBytes piece, Bytes slot) {
  if (piece.size == 0) return;
  Exchange& exchange = rank.scratch->exchange;
  const Link& link = rank.communicator->LinkBetween(rank.rank, peer, channel);
  const bool needs_registered_source = link.port.IsRdma() && rank.communicator->capabilities().staged;
  Address source = piece.address;
  if (link.port.IsP2P() || needs_registered_source) {
    source = rank.staging() + slot;
    exchange.CopyBefore(link, {piece.address, source, piece.size});
  }
  if (link.port.IsP2P()) {
    exchange.Serve(link);
  } else {
    exchange.Move(link, InstructionType::WRITE,
                  {source, link.remote_scratch + rank.landing_offset() + slot, piece.size});
  }
}

void ReceivePiece(const RankCall& rank, RankId peer, uint32_t channel, UserBytes piece, Bytes slot) {
  if (piece.size == 0) return;
  Exchange& exchange = rank.scratch->exchange;
  const Link& link = rank.communicator->LinkBetween(rank.rank, peer, channel);
  if (link.port.IsP2P()) {
    exchange.Move(link, InstructionType::READ, {link.remote_scratch + slot, piece.address, piece.size});
  } else {
    exchange.Serve(link);
    exchange.CopyAfter(link, {rank.staging() + rank.landing_offset() + slot, piece.address, piece.size});
  }
}

}  // namespace hccl
