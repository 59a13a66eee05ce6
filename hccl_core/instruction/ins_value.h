#pragma once

#include <cstdint>

#include "hccl_core/communicator/link.h"
#include "hccl_core/instruction/instruction_type.h"
#include "hccl_core/types/data_type.h"
#include "hccl_core/types/ids.h"

namespace hccl {

enum class NotifyType : uint8_t { NORMAL, COUNTER };

// An instruction with its operands resolved. Each type reads only the fields that it needs, and a batch is
// one value per element.
struct InsValue {
  InstructionType type = InstructionType::STREAM_SYNC;
  const Link* link = nullptr;
  // A read's `source` and a write's `target` are in the peer's memory.
  Address source = 0;
  Address target = 0;
  Bytes size = 0;
  Reduction reduction;
  // The queue that LOCAL_POST_TO signals, or that LOCAL_WAIT_FROM waits for.
  QueueId other_queue = 0;
  NotifyType notify_type = NotifyType::NORMAL;
  uint32_t topic = 0;
  // One bit per listed queue in LOCAL_WAIT_GROUP and LOCAL_BCAST_POST; the value of a counted fin and of
  // WAIT_GROUP_FIN.
  uint32_t bits = 0;
};

// A queue's bit in a counter notify. Throws InvalidParamsException for ids above 31.
uint32_t QueueBit(QueueId queue);

}  // namespace hccl
