#include "hccl_core/instruction/interpreter.h"

#include <fmt/core.h>

#include <algorithm>

#include "hccl_core/communicator/endpoint.h"
#include "hccl_core/types/alignment.h"
#include "hccl_core/types/errors.h"

namespace hccl {
namespace {

constexpr QueueId kCounterBits = 32;

// Pushes bytes [offset, offset + size) of `whole` as tasks of at most `largest` bytes.
void PushPieces(Task whole, Bytes offset, Bytes size, Bytes largest, TaskQueue& queue) {
  whole.source += offset;
  whole.target += offset;
  for (; size > 0; size -= whole.size, whole.source += whole.size, whole.target += whole.size) {
    whole.size = std::min(size, largest);
    queue.Push(whole);
  }
}

}  // namespace

uint32_t QueueBit(QueueId queue) {
  if (queue >= kCounterBits) {
    throw InvalidParamsException(
        fmt::format("a counter notify has no bit for queue {}: ids end at 31", queue));
  }
  return 1U << queue;
}

Interpreter::Interpreter(Endpoint& local, Bytes multi_qp_threshold)
    : local_(&local),
      chip_(&CapabilitiesOf(local.info().deviceType)),
      multi_qp_threshold_(multi_qp_threshold) {}

void Interpreter::RefuseReduction(Task task) const {
  if (!HasWholeElements(task)) {
    throw InvalidParamsException(fmt::format("{}: {} bytes are no whole number of {} elements",
                                             Name(task.origin), task.size, Name(task.reduction.type)));
  }
  const std::string message = fmt::format("{}: chip {} cannot do an inline {} of {}{}", Name(task.origin),
                                          Name(local_->info().deviceType), Name(task.reduction.op),
                                          Name(task.reduction.type), IsRdma(task.kind) ? " over RDMA" : "");
  if (task.kind == TaskKind::kLocalReduce) throw InvalidParamsException(message);
  throw NotSupportException(message);
}

void Interpreter::Spread(Task task, const Link& link, TaskQueue& queue) const {
  if (task.size == 0) return;
  const Bytes largest = link.port.IsP2P() ? chip_->largest_sdma : chip_->largest_network_request;
  const Bytes queue_pairs = std::min<Bytes>(link.queue_pairs, DivideUp(task.size, multi_qp_threshold_));
  const Bytes share = AlignUp(DivideUp(task.size, queue_pairs));
  for (Bytes offset = 0; offset < task.size; offset += share, ++task.connection) {
    PushPieces(task, offset, std::min(share, task.size - offset), largest, queue);
  }
}

void Interpreter::RunOther(const InsValue& ins, TaskQueue& queue) const {
  using enum InstructionType;
  switch (ins.type) {
    case LOCAL_COPY:
    case LOCAL_COPY_EXTEND:
      return RunOnDevice(ins, TaskKind::kLocalCopy, queue);
    case LOCAL_REDUCE:
      return RunOnDevice(ins, TaskKind::kLocalReduce, queue);
    case AICPU_REDUCE:
      return RunOnDevice(ins, TaskKind::kKernelReduce, queue);
    case LOCAL_POST_TO:
    case LOCAL_WAIT_FROM:
      return RunBetweenQueues(ins, queue);
    case LOCAL_WAIT_GROUP:
    case LOCAL_BCAST_POST:
    case WAIT_GROUP_FIN:
      return RunCounter(ins, queue);
    case WRITE_WITH_FIN:
    case WRITE_WITH_FIN_EXTEND:
      return RunWithFin(ins, TaskKind::kWrite, TaskKind::kRdmaWrite, queue);
    case WRITE_REDUCE_WITH_FIN:
    case WRITE_REDUCE_WITH_FIN_EXTEND:
      return RunWithFin(ins, TaskKind::kWriteReduce, TaskKind::kRdmaWriteReduce, queue);
    case STREAM_SYNC:
    case PRE_STREAM_SYNC:
      return queue.Push({.kind = TaskKind::kSync, .origin = ins.type});
    default:
      throw NotSupportException(fmt::format("{} cannot be lowered to tasks", Name(ins.type)));
  }
}

void Interpreter::RunOnDevice(const InsValue& ins, TaskKind kind, TaskQueue& queue) const {
  const Task task{kind, ins.type, ins.reduction, 0, ins.source, ins.target, ins.size};
  const bool lacks_inline = kind == TaskKind::kLocalReduce && !chip_->ReducesInline(ins.reduction);
  if (Reduces(kind) && (lacks_inline || !HasWholeElements(task))) RefuseReduction(task);
  PushPieces(task, 0, task.size, chip_->largest_sdma, queue);
}

void Interpreter::RunBetweenQueues(const InsValue& ins, TaskQueue& queue) const {
  if (ins.other_queue == queue.id()) {
    throw InvalidParamsException(fmt::format("{}: queue {} names itself", Name(ins.type), queue.id()));
  }
  if (ins.notify_type == NotifyType::COUNTER) return RunCounter(ins, queue);
  if (ins.type == InstructionType::LOCAL_POST_TO) {
    queue.Push(Task::OnNotify(TaskKind::kRecord, ins.type,
                              local_->QueueNotify(queue.id(), ins.other_queue, ins.topic)));
  } else {
    queue.Push(Task::OnNotify(TaskKind::kWait, ins.type,
                              local_->QueueNotify(ins.other_queue, queue.id(), ins.topic)));
  }
}

void Interpreter::RunCounter(const InsValue& ins, TaskQueue& queue) const {
  RequireCounters(ins.type);
  const auto push = [&](TaskKind kind, NotifyId counter, uint32_t bits) {
    if (bits == 0) throw InvalidParamsException(fmt::format("{} names no queue or value", Name(ins.type)));
    queue.Push(Task::OnNotify(kind, ins.type, counter, bits));
  };
  using enum InstructionType;
  switch (ins.type) {
    case LOCAL_POST_TO:
      return push(TaskKind::kRecord, local_->ManyToOneCounter(ins.other_queue, ins.topic),
                  QueueBit(queue.id()));
    case LOCAL_WAIT_GROUP:
      return push(TaskKind::kWaitEqual, local_->ManyToOneCounter(queue.id(), ins.topic), ins.bits);
    case LOCAL_BCAST_POST:
      return push(TaskKind::kStore, local_->OneToManyCounter(queue.id(), ins.topic), ins.bits);
    case LOCAL_WAIT_FROM:
      return push(TaskKind::kWait, local_->OneToManyCounter(ins.other_queue, ins.topic),
                  QueueBit(queue.id()));
    default:
      return push(TaskKind::kWaitEqual, local_->GroupFinCounter(ins.topic), ins.bits);
  }
}

void Interpreter::RunWithFin(const InsValue& ins, TaskKind direct, TaskKind queued, TaskQueue& queue) const {
  if (ins.link->port.IsP2P()) {
    throw NotSupportException(fmt::format("{} needs a network link, not a P2P one", Name(ins.type)));
  }
  if (ins.notify_type == NotifyType::NORMAL) {
    Move(ins, direct, queued, queue);
    PostFin(ins.type, *ins.link, queue);
    return;
  }
  RequireCounters(ins.type);
  if (ins.bits == 0)
    throw InvalidParamsException(fmt::format("{}: a counted fin of 0 signals nothing", Name(ins.type)));
  // The counter has one bit for this link, so the payload must stay on the queue pair that sets it.
  Link first_pair = *ins.link;
  first_pair.queue_pairs = 1;
  InsValue payload = ins;
  payload.link = &first_pair;
  Move(payload, direct, queued, queue);
  queue.Push(Task::OnNotify(RecordOver(first_pair), ins.type, first_pair.remote->GroupFinCounter(ins.topic),
                            ins.bits, first_pair.connection));
}

void Interpreter::RequireCounters(InstructionType type) const {
  if (chip_->counter_notifies) return;
  throw NotSupportException(
      fmt::format("{}: chip {} has no counter notifies", Name(type), Name(local_->info().deviceType)));
}

}  // namespace hccl
