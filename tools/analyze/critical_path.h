#pragma once

#include <cstdint>
#include <vector>

#include "models/observer.h"
#include "tools/analyze/legs.h"
#include "tools/analyze/link_use.h"
#include "tools/scenario/scenario.h"

namespace hcclsim {

// Follows, for every stream, queue pair and notify, the chain of causes that brought it to where it is.
class CriticalPath final : public Observer {
 public:
  CriticalPath(const Scenario& scenario, const FaultTimeline& timeline, LinkUse& link_use, Blames& blames)
      : scenario_(scenario),
        device_(scenario.cluster.chip.device),
        timeline_(timeline),
        link_use_(link_use),
        blames_(blames),
        step_ends_(scenario.steps.size()) {}

  void OnCallStart(const CallEvent& event) override;
  void OnCallEnd(const CallEvent& event) override;
  void OnTask(const TaskEvent& event) override;

  const Legs& legs() const { return legs_; }
  // The last leg of the call that ended last.
  LegId EndOfJob() const { return job_end_; }
  LegId EndOfStep(Label step) const { return step_ends_[step]; }

 private:
  static constexpr uint32_t kNone = 0xFFFFFFFF;

  // A user stream of a rank.
  struct Lane {
    std::vector<LegId> slaves;
    LegId master = Legs::kRoot;
    hccl::QueueId latest = 0;  // The queue that last ended a task.
    Label step = kNone;

    LegId& ChainOf(hccl::QueueId queue) { return queue == 0 ? master : slaves[queue - 1]; }
  };
  struct Request {
    LegId posted = Legs::kRoot;
    uint32_t next = kNone;
  };
  struct QueuePair {
    uint32_t head = kNone;
    uint32_t tail = kNone;
    LegId previous = Legs::kRoot;  // Of the request that the head had to follow.
  };

  Lane& LaneOf(hccl::RankId rank, StreamId stream) { return lanes_[stream][rank]; }
  LegId& NotifyOf(const hccl::Task& task);
  void Resume(Lane& lane, const TaskEvent& event, LegId& chain);
  void Wait(const TaskEvent& event, LegId& chain);
  void Post(const TaskEvent& event, LegId chain);
  void Complete(const TaskEvent& event);
  void WorkInside(const TaskEvent& event, LegId& chain);
  void WorkOverWire(const TaskEvent& event, LegId& chain);
  void Move(const TaskEvent& event, const Delays* delays, Duration earliest_end, LegId& chain);
  void EndOnDevice(hccl::RankId rank, Duration start, Duration end, Share share, LegId& chain);

  const Scenario& scenario_;
  const DeviceCosts& device_;
  const FaultTimeline& timeline_;
  LinkUse& link_use_;
  Blames& blames_;
  Legs legs_;
  std::vector<std::vector<Lane>> lanes_;  // By stream, then by rank.
  std::vector<LegId> notifies_;           // What last set each.
  std::vector<QueuePair> queue_pairs_;
  std::vector<Request> requests_;
  uint32_t first_free_request_ = kNone;
  std::vector<LegId> step_ends_;
  LegId job_end_ = Legs::kRoot;
};

}  // namespace hcclsim
