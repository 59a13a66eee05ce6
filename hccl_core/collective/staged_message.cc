#include "hccl_core/collective/staged_message.h"

namespace hccl {

void StagedPiece::Send() const {
  if (NeedsStaging()) exchange_.CopyBefore(link_, CopyIn());
  SendStaged();
}

void StagedPiece::StageBeside() const {
  if (NeedsStaging()) exchange_.CopyBeside(CopyIn());
}

void StagedPiece::SendStaged() const {
  if (link_.port.IsP2P()) return exchange_.Serve(link_);
  const Address source = NeedsStaging() ? CopyIn().target : piece_.address;
  exchange_.Move(link_, InstructionType::WRITE,
                 {source, link_.remote_scratch + rank_.landing_offset() + slot_, piece_.size});
}

void StagedPiece::Receive(bool always_lands) const {
  const Address landing = rank_.staging() + rank_.landing_offset() + slot_;
  if (link_.port.IsP2P()) {
    exchange_.Move(link_, InstructionType::READ,
                   {link_.remote_scratch + slot_, always_lands ? landing : piece_.address, piece_.size});
  } else {
    exchange_.Serve(link_);
  }
  if (always_lands || !link_.port.IsP2P()) exchange_.CopyAfter(link_, {landing, piece_.address, piece_.size});
}

}  // namespace hccl
