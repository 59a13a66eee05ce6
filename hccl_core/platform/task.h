#pragma once

#include <cstdint>

#include "hccl_core/instruction/instruction_type.h"
#include "hccl_core/types/data_type.h"
#include "hccl_core/types/ids.h"

namespace hccl {

enum class TaskKind : uint8_t {
  // A notify is a 32-bit word. A plain one uses bit 0 only, so two records with no wait between count once.
  kRecord,     // word |= bits
  kStore,      // word = bits
  kWait,       // Until all of `bits` are set; clears them.
  kWaitEqual,  // Until word == bits; clears it.

  // These hold the stream until they have taken effect.
  kLocalCopy,
  kLocalReduce,
  kKernelReduce,  // A compute kernel or the AI CPU reduces what SDMA cannot.
  kPeerRecord,
  kRead,
  kReadReduce,
  kWrite,
  kWriteReduce,

  // These hold the stream only to ring the doorbell. The queue pair then carries them out in order.
  kRdmaRecord,
  kRdmaRead,
  kRdmaReadReduce,
  kRdmaWrite,
  kRdmaWriteReduce,

  kSync,  // Marks a point that the stream has reached; it has no effect of its own.
};

// One entry of a stream's hardware queue.
struct Task {
  TaskKind kind = TaskKind::kSync;
  InstructionType origin = InstructionType::STREAM_SYNC;
  Reduction reduction;
  ConnectionId connection = 0;
  // A read's `source` and a write's `target` are in the peer's memory.
  Address source = 0;
  Address target = 0;
  Bytes size = 0;

  // Notify tasks keep their operands in the address fields, which holds a task to half a cache line.
  static constexpr Task OnNotify(TaskKind kind, InstructionType origin, NotifyId notify, uint32_t bits = 1,
                                 ConnectionId connection = 0) {
    return {.kind = kind, .origin = origin, .connection = connection, .source = bits, .target = notify};
  }
  constexpr NotifyId notify() const { return static_cast<NotifyId>(target); }
  constexpr uint32_t bits() const { return static_cast<uint32_t>(source); }
};

constexpr bool IsWait(TaskKind kind) { return kind == TaskKind::kWait || kind == TaskKind::kWaitEqual; }
constexpr bool IsRecord(TaskKind kind) {
  return kind == TaskKind::kRecord || kind == TaskKind::kStore || kind == TaskKind::kPeerRecord ||
         kind == TaskKind::kRdmaRecord;
}
constexpr bool MovesData(TaskKind kind) {
  return !IsWait(kind) && !IsRecord(kind) && kind != TaskKind::kSync;
}
constexpr bool IsRdma(TaskKind kind) {
  return kind >= TaskKind::kRdmaRecord && kind <= TaskKind::kRdmaWriteReduce;
}
constexpr bool UsesConnection(TaskKind kind) {
  return kind >= TaskKind::kPeerRecord && kind != TaskKind::kSync;
}
// Whether `connection` is set: the task reaches a peer, or waits on a link's notify.
constexpr bool ConcernsPeer(const Task& task) {
  using enum InstructionType;
  return UsesConnection(task.kind) || task.origin == WAIT_READY || task.origin == WAIT_FIN ||
         task.origin == WAIT_FIN_ACK;
}
constexpr bool ReadsPeer(TaskKind kind) {
  return kind == TaskKind::kRead || kind == TaskKind::kReadReduce || kind == TaskKind::kRdmaRead ||
         kind == TaskKind::kRdmaReadReduce;
}
constexpr bool Reduces(TaskKind kind) {
  return kind == TaskKind::kLocalReduce || kind == TaskKind::kKernelReduce || kind == TaskKind::kReadReduce ||
         kind == TaskKind::kWriteReduce || kind == TaskKind::kRdmaReadReduce ||
         kind == TaskKind::kRdmaWriteReduce;
}

}  // namespace hccl
