#include "tools/analyze/critical_path.h"

#include <algorithm>
#include <utility>

#include "sim/random.h"

namespace hcclsim {

using hccl::TaskKind;

void CriticalPath::OnCallStart(const CallEvent& event) {
  if (event.stream >= lanes_.size()) lanes_.resize(size_t{event.stream} + 1);
  lanes_[event.stream].resize(scenario_.cluster.ranks.size());
  Lane& lane = LaneOf(event.rank, event.stream);
  if (std::exchange(lane.step, event.label) != event.label)
    legs_.Append(lane.master, event.start, Leg::kStepStart, event.rank, event.label);
}

void CriticalPath::OnCallEnd(const CallEvent& event) {
  Lane& lane = LaneOf(event.rank, event.stream);
  LegId& chain = lane.master;
  legs_.Hold(chain, lane.ChainOf(std::exchange(lane.latest, 0)));
  for (LegId& slave : lane.slaves) legs_.Move(slave, Legs::kRoot);

  const Step& step = scenario_.steps[event.label];
  if (step.calls.empty()) {
    const Duration work = timeline_.WorkDone(FaultTimeline::DeviceOf(event.rank), event.start, event.end);
    // A picosecond more is rounding.
    if (work > step.compute_time + Duration{1}) {
      legs_.Extend(chain, event.start + step.compute_time, Share::kCompute, event.rank);
      EndOnDevice(event.rank, event.start, event.end, Share::kFault, chain);
    } else {
      EndOnDevice(event.rank, event.start, event.end, Share::kCompute, chain);
    }
  }
  legs_.Extend(chain, event.end, Share::kLaunch, event.rank);
  legs_.Hold(step_ends_[event.label], chain);
  legs_.Hold(job_end_, chain);
}

[[gnu::flatten]] void CriticalPath::OnTask(const TaskEvent& event) {
  if (event.on_nic) {
    Complete(event);
    return;
  }
  Lane& lane = LaneOf(event.rank, event.stream);
  if (event.queue > lane.slaves.size()) lane.slaves.resize(event.queue);
  LegId& chain = lane.ChainOf(event.queue);
  // A queue that was idle has been started by the launch of its call, or by a sibling in that instant.
  if (event.queue != lane.latest && (chain == Legs::kRoot || legs_[chain].end < event.start))
    Resume(lane, event, chain);
  lane.latest = event.queue;

  const TaskKind kind = event.task.kind;
  if (hccl::IsWait(kind)) {
    Wait(event, chain);
  } else if (kind >= TaskKind::kLocalCopy && kind <= TaskKind::kKernelReduce) {
    WorkInside(event, chain);
  } else if (kind >= TaskKind::kPeerRecord && kind <= TaskKind::kWriteReduce) {
    WorkOverWire(event, chain);
  }
  legs_.Extend(chain, event.end, Share::kLaunch, event.rank);
  if (hccl::IsRdma(kind)) {
    Post(event, chain);
  } else if (hccl::IsRecord(kind)) {
    legs_.Hold(NotifyOf(event.task), chain);
  }
}

// Its first task is reported only at its end, by when its siblings may have gone on.
void CriticalPath::Resume(Lane& lane, const TaskEvent& event, LegId& chain) {
  if (hccl::IsWait(event.task.kind)) {
    const LegId notify = NotifyOf(event.task);
    if (notify != Legs::kRoot && legs_[notify].end >= event.start) {
      legs_.Hold(chain, notify);
      return;
    }
  }
  LegId cause = lane.ChainOf(lane.latest);
  Leg later = {.end = event.start, .rank = event.rank & Leg::kRankMask, .share = Share::kLaunch};
  for (; legs_[cause].end > event.start; cause = later.before) later = legs_[cause];
  legs_.Hold(chain, cause);
  legs_.Extend(chain, std::min(event.start, later.latency_end), Share::kLatency, later.rank);
  legs_.Extend(chain, event.start, later.share, later.rank, later.subject);
}

LegId& CriticalPath::NotifyOf(const hccl::Task& task) {
  if (task.notify() >= notifies_.size()) notifies_.resize(size_t{task.notify()} + 1);
  return notifies_[task.notify()];
}

// Where both chains arrive in one instant, either is critical. An order that is the same for all ranks but
// has no pattern makes their chains merge soon, which frees the others.
void CriticalPath::Wait(const TaskEvent& event, LegId& chain) {
  LegId& notify = NotifyOf(event.task);
  if (notify != Legs::kRoot && legs_[notify].end == event.end &&
      (legs_[chain].end < event.end || sim::Scramble(notify) < sim::Scramble(chain)))
    legs_.Hold(chain, notify);
  // Only a rank's own notifies wake several queues.
  if (event.peer != event.rank) legs_.Move(notify, Legs::kRoot);
}

void CriticalPath::Post(const TaskEvent& event, LegId chain) {
  if (first_free_request_ == kNone) {
    first_free_request_ = static_cast<uint32_t>(requests_.size());
    requests_.emplace_back();
  }
  const uint32_t request = first_free_request_;
  first_free_request_ = std::exchange(requests_[request].next, kNone);
  legs_.Hold(requests_[request].posted, chain);
  if (event.task.connection >= queue_pairs_.size()) queue_pairs_.resize(size_t{event.task.connection} + 1);
  QueuePair& queue_pair = queue_pairs_[event.task.connection];
  (queue_pair.head == kNone ? queue_pair.head : requests_[queue_pair.tail].next) = request;
  queue_pair.tail = request;
}

// A request starts to move when its latency has passed, or when the one before it is through.
void CriticalPath::Complete(const TaskEvent& event) {
  QueuePair& queue_pair = queue_pairs_[event.task.connection];
  const uint32_t request = queue_pair.head;
  LegId chain = std::exchange(requests_[request].posted, Legs::kRoot);
  queue_pair.head = std::exchange(requests_[request].next, std::exchange(first_free_request_, request));

  const Delays* delays = link_use_.TakeArrival(event.task.connection, event.end);
  const Duration ready = delays != nullptr ? delays->sent : event.end;
  if (legs_[chain].end < ready && legs_[queue_pair.previous].end == ready)
    legs_.Hold(chain, queue_pair.previous);
  legs_.Extend(chain, ready, Share::kLatency, event.rank);
  if (delays != nullptr) Move(event, delays, ready, chain);

  if (event.task.kind == TaskKind::kRdmaRecord) legs_.Hold(NotifyOf(event.task), chain);
  legs_.Move(queue_pair.previous, chain);
  if (queue_pair.head == kNone) legs_.Move(queue_pair.previous, Legs::kRoot);
}

void CriticalPath::WorkInside(const TaskEvent& event, LegId& chain) {
  const Share share = hccl::Reduces(event.task.kind) ? Share::kReduction : Share::kTransfer;
  if (event.task.kind != TaskKind::kKernelReduce) {
    legs_.Extend(chain, event.ready, Share::kLaunch, event.rank);
    EndOnDevice(event.rank, event.ready, event.end, share, chain);
    return;
  }
  const Duration work = device_.kernel_reduce.TimeFor(static_cast<double>(event.task.size));
  const Duration time = std::min(timeline_.TimeFor(FaultTimeline::DeviceOf(event.rank), event.start, work),
                                 event.end - event.start);
  legs_.Extend(chain, event.end - time, Share::kLaunch, event.rank);
  legs_.Extend(chain, event.end - time + std::min(work, time), share, event.rank);
  if (time > work) {
    legs_.Extend(chain, event.end, Share::kFault, event.rank,
                 blames_.Of(FaultTimeline::DeviceOf(event.rank), event.start, event.end));
  }
}

// `share` for what the device would have needed at its normal speed, and a fault for the rest.
void CriticalPath::EndOnDevice(hccl::RankId rank, Duration start, Duration end, Share share, LegId& chain) {
  const FaultTimeline::Part device = FaultTimeline::DeviceOf(rank);
  const Duration normal_end = std::min(end, start + timeline_.WorkDone(device, start, end));
  legs_.Extend(chain, normal_end, share, rank, Blames::kJitter);
  if (normal_end < end) legs_.Extend(chain, end, Share::kFault, rank, blames_.Of(device, start, end));
}

void CriticalPath::WorkOverWire(const TaskEvent& event, LegId& chain) {
  const Duration latency = event.task.kind == TaskKind::kPeerRecord ? device_.remote_notify : event.latency;
  legs_.Extend(chain, event.ready - latency, Share::kLaunch, event.rank);
  legs_.Extend(chain, event.ready, Share::kLatency, event.rank);
  Move(event, link_use_.TakeArrival(event.task.connection, event.end),
       std::max(event.ready, event.earliest_end), chain);
}

// Delays count only as far as they take the task past the time that its stream's own rate allows.
void CriticalPath::Move(const TaskEvent& event, const Delays* delays, Duration earliest_end, LegId& chain) {
  Duration time = legs_[chain].end;
  Duration room = event.end - earliest_end;
  Duration undisturbed = event.end - time;
  const auto spend = [&](const Loss& loss, Share share) {
    const Duration lost = std::min(loss.time, room);
    if (lost <= Duration{}) return;
    room = room - lost;
    undisturbed = undisturbed - lost;
    legs_.Extend(chain, time += lost, share, event.rank, loss.subject);
  };
  if (delays != nullptr) {
    spend(delays->held, Share::kFault);
    spend(delays->slowed, Share::kFault);
    spend(delays->contention, Share::kContention);
  }
  if (hccl::Reduces(event.task.kind) && !event.on_nic && room > Duration{}) {
    spend({Duration::FromPicoseconds(static_cast<double>(undisturbed.ps) *
                                     (1 - device_.inline_reduce_efficiency))},
          Share::kReduction);
  }
  legs_.Extend(chain, event.end, Share::kTransfer, event.rank);
}

}  // namespace hcclsim
