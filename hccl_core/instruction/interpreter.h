#pragma once

#include "hccl_core/instruction/ins_value.h"
#include "hccl_core/platform/task_queue.h"
#include "hccl_core/types/capabilities.h"

namespace hccl {

// Lowers one rank's instructions to the tasks that carry them out on the link at hand.
class Interpreter {
 public:
  // A write or read is split so that each queue pair gets at least about `multi_qp_threshold` bytes.
  explicit Interpreter(Endpoint& local, Bytes multi_qp_threshold = 512 * kKiB);

  const Capabilities& capabilities() const { return *chip_; }

  // Throws NotSupportException for what the chip or the link cannot do, and InvalidParamsException for
  // operands that make no sense. Inlined, so that a caller that knows the type pays for no dispatch.
  [[gnu::always_inline]] void Run(const InsValue& ins, TaskQueue& queue) const {
    using enum InstructionType;
    switch (ins.type) {
      case POST_READY:
        return Post(ins.type, *ins.link, kReadyNotify, 0, queue);
      case WAIT_READY:
        return Wait(ins.type, *ins.link, kReadyNotify, queue);
      case POST_FIN:
        return PostFin(ins.type, *ins.link, queue);
      case WAIT_FIN:
        return WaitFin(*ins.link, queue);
      case POST_FIN_ACK:
        return Post(ins.type, *ins.link, kFinAckNotify, 0, queue);
      case WAIT_FIN_ACK:
        return Wait(ins.type, *ins.link, kFinAckNotify, queue);
      case READ:
      case READ_EXTEND:
      case BATCH_ONE_SIDED_READ:
        return Move(ins, TaskKind::kRead, TaskKind::kRdmaRead, queue);
      case READ_REDUCE:
      case READ_REDUCE_EXTEND:
        return Move(ins, TaskKind::kReadReduce, TaskKind::kRdmaReadReduce, queue);
      case WRITE:
      case WRITE_EXTEND:
      case BATCH_ONE_SIDED_WRITE:
        return Move(ins, TaskKind::kWrite, TaskKind::kRdmaWrite, queue);
      case WRITE_REDUCE:
      case WRITE_REDUCE_EXTEND:
        return Move(ins, TaskKind::kWriteReduce, TaskKind::kRdmaWriteReduce, queue);
      default:
        return RunOther(ins, queue);
    }
  }

 private:
  static TaskKind RecordOver(const Link& link) {
    return link.port.IsRdma() ? TaskKind::kRdmaRecord : TaskKind::kPeerRecord;
  }
  [[gnu::always_inline]] static void Post(InstructionType origin, const Link& link, uint32_t notify,
                                          uint32_t queue_pair, TaskQueue& queue) {
    queue.Push(Task::OnNotify(RecordOver(link), origin, link.remote_notifies + notify, 1,
                              link.connection + queue_pair));
  }
  [[gnu::always_inline]] static void Wait(InstructionType origin, const Link& link, uint32_t notify,
                                          TaskQueue& queue) {
    queue.Push(Task::OnNotify(TaskKind::kWait, origin, link.local_notifies + notify, 1, link.connection));
  }
  // A fin orders only the payload of its own queue pair, so each has one.
  static void PostFin(InstructionType origin, const Link& link, TaskQueue& queue) {
    for (uint32_t pair = 0; pair < link.queue_pairs; ++pair)
      Post(origin, link, FinNotifyOf(pair), pair, queue);
  }
  static void WaitFin(const Link& link, TaskQueue& queue) {
    for (uint32_t pair = 0; pair < link.queue_pairs; ++pair)
      Wait(InstructionType::WAIT_FIN, link, FinNotifyOf(pair), queue);
  }

  [[gnu::always_inline]] void Move(const InsValue& ins, TaskKind direct, TaskKind queued,
                                   TaskQueue& queue) const {
    const Link& link = *ins.link;
    const Task task{link.port.IsRdma() ? queued : direct,
                    ins.type,
                    ins.reduction,
                    link.connection,
                    ins.source,
                    ins.target,
                    ins.size};
    if (Reduces(direct) && !(chip_->ReducesOver(link.port, task.reduction) && HasWholeElements(task))) {
      RefuseReduction(task);
    }
    if (link.queue_pairs == 1 && task.size > 0 && task.size <= chip_->largest_network_request) {
      queue.Push(task);
    } else {
      Spread(task, link, queue);
    }
  }

  static bool HasWholeElements(const Task& task) {
    return (task.size & (SizeOf(task.reduction.type) - 1)) == 0;
  }
  [[noreturn]] void RefuseReduction(Task task) const;
  void Spread(Task task, const Link& link, TaskQueue& queue) const;
  void RunOther(const InsValue& ins, TaskQueue& queue) const;
  void RunOnDevice(const InsValue& ins, TaskKind kind, TaskQueue& queue) const;
  void RunBetweenQueues(const InsValue& ins, TaskQueue& queue) const;
  void RunCounter(const InsValue& ins, TaskQueue& queue) const;
  void RunWithFin(const InsValue& ins, TaskKind direct, TaskKind queued, TaskQueue& queue) const;
  void RequireCounters(InstructionType type) const;

  Endpoint* local_;
  const Capabilities* chip_;
  Bytes multi_qp_threshold_;
};

}  // namespace hccl
