#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "hccl_core/platform/task.h"

namespace hccl {

// The tasks that one stream has yet to run, in order.
class TaskQueue {
 public:
  explicit TaskQueue(QueueId id) : id_(id) {}

  QueueId id() const { return id_; }
  bool empty() const { return next_ == end_; }
  const Task& front() const { return slots_[next_]; }

  // Field by field: a whole task would be built on the stack and then stall the load that copies it.
  [[gnu::always_inline]] void Push(const Task& task) {
    if (end_ == capacity_) [[unlikely]]
      Grow();
    Task& slot = slots_[end_++];
    slot.kind = task.kind;
    slot.origin = task.origin;
    slot.reduction = task.reduction;
    slot.connection = task.connection;
    slot.source = task.source;
    slot.target = task.target;
    slot.size = task.size;
  }
  void Pop() { PopUntil(begin() + 1); }

  // For running several tasks before popping them. A Push() ends the pointers' life.
  const Task* begin() const { return slots_.data() + next_; }
  const Task* end() const { return slots_.data() + end_; }
  void PopUntil(const Task* first_left) {
    next_ = static_cast<uint32_t>(first_left - slots_.data());
    if (next_ == end_) next_ = end_ = 0;
  }

  // A parked slave has been joined, and gets no more tasks until it is activated. Any other queue that runs
  // dry should ask for more of its call to be expanded.
  bool parked() const { return parked_; }
  void Park() { parked_ = true; }

 private:
  friend class TaskQueues;

  [[gnu::noinline]] void Grow() {
    capacity_ = std::max(8U, capacity_ + (capacity_ / 2));
    slots_.reserve(capacity_);
    slots_.resize(capacity_);
  }

  std::vector<Task> slots_;
  uint32_t next_ = 0;
  uint32_t end_ = 0;
  uint32_t capacity_ = 0;
  QueueId id_;
  bool parked_ = false;
};

// A user stream's queue (id 0) and those of its slaves.
class TaskQueues {
 public:
  // Makes the queue on first use.
  TaskQueue& operator[](QueueId id) {
    while (queues_.size() <= id)
      queues_.push_back(std::make_unique<TaskQueue>(static_cast<QueueId>(queues_.size())));
    return *queues_[id];
  }
  size_t size() const { return queues_.size(); }

  // Says that a slave is being given tasks, so that the device starts its stream.
  void Activate(TaskQueue& slave) {
    slave.parked_ = false;
    activated_.push_back(slave.id());
  }
  // The device empties this list.
  std::vector<QueueId>& activated() { return activated_; }

 private:
  std::vector<std::unique_ptr<TaskQueue>> queues_;
  std::vector<QueueId> activated_;
};

}  // namespace hccl
