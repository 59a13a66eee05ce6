#include "hccl_core/instruction/queue_instructions.h"

#include <fmt/format.h>

#include <algorithm>

#include "hccl_core/instruction/lowering.h"
#include "hccl_core/types/errors.h"

namespace hccl {
namespace {

void RefuseOwn(QueueId own, const std::vector<QueueId>& others) {
  if (std::ranges::count(others, own) > 0) {
    throw InvalidParamsException(fmt::format("queue {} cannot post to itself or wait for itself", own));
  }
}

}  // namespace

std::string QueueSignal::DescribeOperands() const {
  return fmt::format("queue={}, {}topic={}", fmt::join(others_, "+"),
                     notify_type_ == NotifyType::COUNTER ? "counter, " : "", topic_);
}

void QueueSignal::OnAppend(QueueId queue) {
  RefuseOwn(queue, others_);
  own_ = queue;
}

void QueueSignal::Lower(const Lowering& lowering) const {
  RefuseOwn(own_, others_);  // A group can still grow after it is appended.
  InsValue value = {.type = GetType(), .notify_type = notify_type_, .topic = topic_};
  const bool is_group =
      value.type == InstructionType::LOCAL_WAIT_GROUP || value.type == InstructionType::LOCAL_BCAST_POST;
  for (const QueueId other : others_) {
    lowering.RequireQueue(other);
    if (is_group) {
      value.bits |= QueueBit(other);
    } else {
      value.other_queue = other;
    }
  }
  lowering.Run(value);
}

}  // namespace hccl
