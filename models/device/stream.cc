#include "models/device/stream.h"

#include <utility>

namespace hcclsim {
namespace {

using hccl::Task;
using hccl::TaskKind;

constexpr bool MovesOverWire(TaskKind kind) {
  return kind >= TaskKind::kRead && kind <= TaskKind::kWriteReduce;
}

}  // namespace

Stream::Stream(Machine& machine, hccl::RankId rank, TaskSource& source, hccl::TaskQueue& queue)
    : machine_(machine),
      queue_(queue),
      source_(source),
      rank_(rank),
      waiter_(machine.notifies.AddWaiter({this})) {}

void Stream::Start(const TaskCosts& costs) {
  costs_ = &costs;
  phase_ = Phase::kNew;
  machine_.engine.Soon({this});
}

void Stream::Handle(uint32_t /*tag*/) {
  const Duration now = machine_.engine.now();
  while (true) {
    if (queue_.empty()) {
      source_.Refill(queue_);
      if (queue_.empty()) break;
    }
    const Task& task = queue_.front();
    if (phase_ == Phase::kNew) {
      task_start_ = now;
      const Duration setup = SetupOf(task);
      if (setup > Duration{}) {
        phase_ = Phase::kSetUp;
        machine_.engine.After(setup, {this});
        return;
      }
    }
    if (phase_ == Phase::kMoving) {
      FinishMoving(task);
    } else if (!Execute(task)) {
      return;
    }
    ++tasks_;
    machine_.tally.Note(rank_, task, now);
    if (!machine_.observers.empty() && !hccl::IsRdma(task.kind)) Report(EventOf(task, task_start_));
    queue_.Pop();
    phase_ = Phase::kNew;
  }
  phase_ = Phase::kIdle;
  source_.OnIdle(std::exchange(tasks_, 0));
}

inline Duration Stream::SetupOf(const Task& task) {
  const Duration setup = costs_->SetupOf(task.kind);
  if (task.kind == TaskKind::kKernelReduce)
    return setup + machine_.chip.device.kernel_reduce.TimeFor(static_cast<double>(task.size));
  if (!MovesOverWire(task.kind)) return setup;
  return setup + machine_.interconnect.connections().PathOf(task.connection, DirectionOf(task)).latency;
}

// Returns whether the task is over; if not, the stream will be woken.
inline bool Stream::Execute(const Task& task) {
  if (hccl::IsWait(task.kind)) {
    phase_ = Phase::kWaiting;
    return machine_.notifies.Wait(task, waiter_);
  }
  if (hccl::IsRdma(task.kind)) {
    if (machine_.observers.empty()) {
      machine_.nic.Post(task);
    } else {
      // Before the post, since the NIC may complete the request at once.
      const TaskEvent event = EventOf(task, task_start_);
      Report(event);
      machine_.nic.Post(task, this, event.label);
    }
    return true;
  }
  if (StartMoving(task)) {
    phase_ = Phase::kMoving;
    return false;
  }
  if (hccl::IsRecord(task.kind)) machine_.notifies.Record(task);
  return true;
}

bool Stream::StartMoving(const Task& task) {
  const DeviceCosts& device = machine_.chip.device;
  const double bytes =
      static_cast<double>(task.size) / (hccl::Reduces(task.kind) ? device.inline_reduce_efficiency : 1);
  if (MovesOverWire(task.kind) ||
      (task.kind == TaskKind::kPeerRecord && !machine_.interconnect.IsUp(task.connection))) {
    machine_.interconnect.Send(task.connection, DirectionOf(task), bytes, {this});
    return true;
  }
  const bool uses_memory = task.kind == TaskKind::kLocalCopy || task.kind == TaskKind::kLocalReduce;
  if (!uses_memory || device.copy == Bandwidth::Unlimited()) return false;
  machine_.interconnect.CopyInside(rank_, bytes, {this});
  return true;
}

void Stream::FinishMoving(const Task& task) {
  if (task.kind == TaskKind::kPeerRecord) machine_.notifies.Record(task);
  if (MovesOverWire(task.kind)) ++machine_.tally.transfers;
}

void Stream::OnCompletion(const Task& request, uint32_t label, Duration start) {
  TaskEvent event = EventOf(request, start);
  event.on_nic = true;
  event.label = label;
  Report(event);
}

TaskEvent Stream::EventOf(const Task& task, Duration start) {
  TaskEvent event{.task = task,
                  .rank = rank_,
                  .peer = rank_,
                  .queue = queue_.id(),
                  .start = start,
                  .end = machine_.engine.now()};
  source_.Describe(event);
  if (hccl::ConcernsPeer(task)) {
    Connections& connections = machine_.interconnect.connections();
    event.peer = connections[task.connection].peer;
    event.link = connections.PathOf(task.connection, DirectionOf(task)).type;
  }
  return event;
}

void Stream::Report(const TaskEvent& event) const {
  for (Observer* observer : machine_.observers) observer->OnTask(event);
}

}  // namespace hcclsim
