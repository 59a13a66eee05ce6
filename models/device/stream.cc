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

void Stream::Start(const TaskCosts& costs, uint32_t readers) {
  readers_ = readers;
  costs_ = &costs;
  phase_ = Phase::kNew;
  machine_.engine.Soon({this});
}

[[gnu::flatten]] void Stream::Handle(uint32_t /*tag*/) {
  while (true) {
    if (queue_.empty()) source_.Refill(queue_);
    if (queue_.empty()) break;
    if (!(machine_.observers.empty() ? RunQueued<false>() : RunObserved())) return;
  }
  phase_ = Phase::kIdle;
  source_.OnIdle(std::exchange(tasks_, 0));
}

[[gnu::noinline]] bool Stream::RunObserved() { return RunQueued<true>(); }

// Returns whether the queue has run dry; if not, the stream will be woken.
template <bool kObserved>
bool Stream::RunQueued() {
  const Duration now = machine_.engine.now();
  const Task* const first = queue_.begin();
  const Task* const end = queue_.end();
  const Task* task = first;
  uint64_t weight = 0;
  Phase phase = phase_;
  const TaskCosts::Kinds timed = costs_->timed();
  for (; task != end; ++task, phase = Phase::kNew) {
    if (phase == Phase::kNew) {
      task_start_ = now;
      const Duration setup = timed.Contains(task->kind) ? SetupOf(*task) : Duration{};
      if (setup > Duration{}) {
        phase = Phase::kSetUp;
        machine_.engine.After(setup, {this});
        break;
      }
    }
    if (kObserved && phase <= Phase::kSetUp) ready_ = now;
    if (!Execute<kObserved>(*task, phase)) break;
    weight += Tally::WeightOf(*task);
    if (kObserved && !hccl::IsRdma(task->kind)) Report(EventOf(*task, task_start_));
  }
  phase_ = phase;
  tasks_ += static_cast<uint64_t>(task - first);
  if (weight != 0) machine_.tally.Note(rank_, now, weight);
  queue_.PopUntil(task);
  return task == end;
}

// Returns whether the task is over; if not, `phase` says what the stream will be woken for.
template <bool kObserved>
bool Stream::Execute(const Task& task, Phase& phase) {
  if (hccl::IsWait(task.kind)) {
    phase = Phase::kWaiting;
    return machine_.notifies.Wait(task, waiter_);
  }
  if (hccl::IsRdma(task.kind)) {
    kObserved ? PostObserved(task) : machine_.nic.Post(task);
    return true;
  }
  if (phase != Phase::kMoving && StartMoving(task)) {
    phase = Phase::kMoving;
    return false;
  }
  if (earliest_end_ > machine_.engine.now()) {
    machine_.engine.At(earliest_end_, {this});
    return false;
  }
  if (hccl::IsRecord(task.kind)) machine_.notifies.Record(task);
  if (MovesOverWire(task.kind)) ++machine_.tally.transfers;
  return true;
}

inline Duration Stream::SetupOf(const Task& task) {
  const Duration setup = costs_->SetupOf(task.kind);
  if (task.kind == TaskKind::kKernelReduce)
    return setup + machine_.interconnect.KernelTime(
                       rank_, machine_.chip.device.kernel_reduce.TimeFor(static_cast<double>(task.size)));
  if (!MovesOverWire(task.kind)) return setup;
  return setup + machine_.interconnect.connections().PathOf(task.connection, DirectionOf(task)).latency;
}

// Reported before it is posted, since the NIC may complete it at once.
void Stream::PostObserved(const Task& task) {
  const TaskEvent event = EventOf(task, task_start_);
  Report(event);
  machine_.nic.Post(task, this, event.label);
}

// Returns whether the task takes time on a link.
bool Stream::StartMoving(const Task& task) {
  const DeviceCosts& device = machine_.chip.device;
  const double bytes =
      static_cast<double>(task.size) / (hccl::Reduces(task.kind) ? device.inline_reduce_efficiency : 1);
  if (MovesOverWire(task.kind) ||
      (task.kind == TaskKind::kPeerRecord && !machine_.interconnect.IsUp(task.connection))) {
    StartOverWire(task, bytes);
    return true;
  }
  const bool uses_memory = task.kind == TaskKind::kLocalCopy || task.kind == TaskKind::kLocalReduce;
  if (!uses_memory || device.copy == Bandwidth::Unlimited()) return false;
  machine_.interconnect.CopyInside(rank_, bytes, {this});
  return true;
}

void Stream::StartOverWire(const Task& task, double bytes) {
  Interconnect& interconnect = machine_.interconnect;
  const Direction direction = DirectionOf(task);
  const double overhead = bytes * costs_->OverheadOf(task);
  interconnect.Send(task.connection, direction, bytes + overhead, {this});
  if (overhead > 0)
    interconnect.Burden(task.connection, direction == Direction::kIn ? Direction::kOut : Direction::kIn,
                        overhead);
  const bool switched = interconnect.connections().PathOf(task.connection, direction).hop_count > 1;
  earliest_end_ = machine_.engine.now() +
                  (costs_->StreamRate(switched) * readers_).TimeFor(static_cast<double>(task.size));
}

void Stream::OnCompletion(const Task& request, uint32_t label, Duration start) {
  TaskEvent event = EventOf(request, start);
  event.on_nic = true;
  event.label = label;
  Report(event);
}

[[gnu::noinline]] TaskEvent Stream::EventOf(const Task& task, Duration start) {
  TaskEvent event{.task = task,
                  .rank = rank_,
                  .peer = rank_,
                  .queue = queue_.id(),
                  .start = start,
                  .end = machine_.engine.now(),
                  .ready = ready_,
                  .earliest_end = earliest_end_};
  source_.Describe(event);
  if (hccl::ConcernsPeer(task)) {
    Connections& connections = machine_.interconnect.connections();
    event.peer = connections[task.connection].peer;
    const Path& path = connections.PathOf(task.connection, DirectionOf(task));
    event.link = path.type;
    event.latency = path.latency;
  }
  return event;
}

void Stream::Report(const TaskEvent& event) const {
  for (Observer* observer : machine_.observers) observer->OnTask(event);
}

}  // namespace hcclsim
