#pragma once

#include "hccl_core/instruction/interpreter.h"

namespace hccl {

struct Copy {
  Address source = 0;
  Address target = 0;
  Bytes size = 0;

  InsValue AsInstruction() const {
    return {.type = InstructionType::LOCAL_COPY, .source = source, .target = target, .size = size};
  }
};

// The handshake around the transfers over one link. The side whose memory is read or written posts ready and
// waits for fin; the other waits for ready, moves the data and posts fin. A ready is never posted before the
// last fin came back, so no one-bit notify can be recorded twice.
//
// A rank emits the phases in this order, each for all its peers before the next. Every ready is then out
// before anything waits, so peers that share a queue cannot deadlock.
struct Rendezvous {
  const Interpreter& interpreter;
  const Link& link;
  TaskQueue& queue;

  // Phase 1, on the side that is read or written.
  void Offer() const { Run(InstructionType::POST_READY); }

  // Phase 2, on the side that moves the data: Begin(), any number of Move(), and one of the two ends.
  void Begin() const { Run(InstructionType::WAIT_READY); }
  void Move(InstructionType type, Copy copy, Reduction reduction) const {
    interpreter.Run({type, &link, copy.source, copy.target, copy.size, reduction}, queue);
  }
  void End() const { Run(InstructionType::POST_FIN); }
  void EndWith(InstructionType type, Copy copy, Reduction reduction) const {
    using enum InstructionType;
    if (link.port.GetProto() == ConnectProtoType::UB && (type == WRITE || type == WRITE_REDUCE)) {
      Move(type == WRITE ? WRITE_WITH_FIN : WRITE_REDUCE_WITH_FIN, copy, reduction);
      return;
    }
    Move(type, copy, reduction);
    End();
  }

  // Phase 3, on the side that offered. An RDMA sender learns only from the acknowledgement that its source is
  // free.
  void AwaitEnd(bool acknowledge) const {
    Run(InstructionType::WAIT_FIN);
    if (acknowledge && link.port.IsRdma()) Run(InstructionType::POST_FIN_ACK);
  }

  // Phase 4, on the side that moved the data.
  void AwaitAcknowledgement() const {
    if (link.port.IsRdma()) Run(InstructionType::WAIT_FIN_ACK);
  }

 private:
  [[gnu::always_inline]] void Run(InstructionType type) const { interpreter.Run({type, &link}, queue); }
};

}  // namespace hccl
