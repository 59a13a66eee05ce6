#pragma once

#include <cstdint>

#include "hccl_core/platform/task_queue.h"
#include "models/device/task_costs.h"
#include "models/machine.h"

namespace hcclsim {

// What a stream's tasks come from.
class TaskSource {
 public:
  // Adds to the queue if more is to come now.
  virtual void Refill(hccl::TaskQueue& queue) = 0;
  // The stream has run dry, after `tasks` tasks since it was started.
  virtual void OnIdle(uint64_t tasks) = 0;
  // Fills in which call the stream is running.
  virtual void Describe(TaskEvent& event) const = 0;

 protected:
  ~TaskSource() = default;
};

// A hardware stream: it runs the tasks of one queue, in order.
class Stream final : sim::Handler, CompletionListener {
 public:
  Stream(Machine& machine, hccl::RankId rank, TaskSource& source, hccl::TaskQueue& queue);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  bool IsIdle() const { return phase_ == Phase::kIdle; }
  // Requires an idle stream. It starts in this instant, after what is already due.
  // `readers` multiply its rate.
  void Start(const TaskCosts& costs, uint32_t readers);

  // The wait that holds the stream, or null.
  const hccl::Task* BlockedOn() const { return phase_ == Phase::kWaiting ? &queue_.front() : nullptr; }
  Duration task_start() const { return task_start_; }

 private:
  // Where the task at the front stands when the stream is next woken.
  enum class Phase : uint8_t { kIdle, kNew, kSetUp, kWaiting, kMoving };

  void Handle(uint32_t tag) override;
  void OnCompletion(const hccl::Task& request, uint32_t label, Duration start) override;
  Duration SetupOf(const hccl::Task& task);
  bool RunObserved();
  template <bool kObserved>
  bool RunQueued();
  template <bool kObserved>
  bool Execute(const hccl::Task& task, Phase& phase);
  void PostObserved(const hccl::Task& task);
  bool StartMoving(const hccl::Task& task);
  void StartOverWire(const hccl::Task& task, double bytes);

  TaskEvent EventOf(const hccl::Task& task, Duration start);
  void Report(const TaskEvent& event) const;

  Machine& machine_;
  hccl::TaskQueue& queue_;
  TaskSource& source_;
  const TaskCosts* costs_ = nullptr;
  Duration task_start_;
  Duration ready_;         // Kept only while observed.
  Duration earliest_end_;  // Of a transfer, at the stream's own rate.
  uint64_t tasks_ = 0;
  hccl::RankId rank_;
  Notifies::WaiterId waiter_;
  uint32_t readers_ = 1;
  Phase phase_ = Phase::kIdle;
};

}  // namespace hcclsim
