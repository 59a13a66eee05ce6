#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <vector>

#include "hccl_core/collective/rank_call.h"
#include "hccl_core/collective/steps.h"
#include "hccl_core/platform/task_queue.h"
#include "models/device/stream.h"
#include "models/host/work.h"

namespace hcclsim {

// A rank's host thread. It launches calls one after another, ahead of the device.
struct HostClock {
  Duration calls_launched;  // The per-call cost of all that is queued.
  Duration tasks_launched;  // The per-task cost of the calls that have run.
};

// Ends a run in which a rank's instructions reach for memory that they may not touch.
struct RefusedAccess : std::runtime_error {
  RefusedAccess(hccl::RankId culprit, const char* what) : runtime_error(what), rank(culprit) {}

  hccl::RankId rank;
};

// What all user streams of a simulation share.
struct Runtime {
  Runtime(const ClusterSpec& cluster, const hccl::Settings& settings, NetworkKind network, bool host_time);

  Machine machine;
  std::vector<TaskCosts> task_costs;  // By hccl::Expansion.
  hccl::StepScratch scratch;
  std::vector<HostClock> hosts;
  std::vector<Span> spans;
  size_t unfinished_work = 0;
};

// A stream as a program sees it: a line of calls and compute steps. Each call brings slave streams of its
// own.
class UserStream final : sim::Handler, TaskSource {
 public:
  UserStream(Runtime& runtime, hccl::RankId rank, StreamId id) : runtime_(runtime), rank_(rank), id_(id) {}

  hccl::RankId rank() const { return rank_; }
  StreamId id() const { return id_; }
  // `work` must outlive the stream.
  void Append(Work& work);
  // Null once all is done.
  const Work* Current() const { return next_ < program_.size() ? program_[next_] : nullptr; }
  const std::vector<std::unique_ptr<Stream>>& hardware_streams() const { return streams_; }

 private:
  enum Wake : uint8_t { kBegin, kLaunched, kEnd };

  void Handle(uint32_t wake) override;
  void Refill(hccl::TaskQueue& queue) override;
  void OnIdle(uint64_t tasks) override;
  void Describe(TaskEvent& event) const override;

  void Begin();
  void Launch();
  void End();
  void StartActivatedStreams();
  void AllocateBuffers();
  const ExpansionCosts& Costs() const;
  CallEvent Event() const;

  hccl::Steps steps_;
  hccl::TaskQueues queues_;
  Runtime& runtime_;
  hccl::RankId rank_;
  StreamId id_;
  Label label_ = 0;  // Of the latest work.
  std::vector<Work*> program_;
  size_t next_ = 0;
  std::vector<std::unique_ptr<Stream>> streams_;

  // Of the current work.
  Duration start_;
  Duration launched_;
  hccl::BufferSet buffers_;
  std::shared_ptr<hccl::Listing> listing_;
  uint32_t busy_streams_ = 0;
  uint64_t tasks_ = 0;
};

}  // namespace hcclsim
