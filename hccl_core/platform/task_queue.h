#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "hccl_core/platform/task.h"

namespace hccl {

// The tasks that one stream has yet to run, in order.
class TaskQueue {
 public:
  explicit TaskQueue(QueueId id) : id_(id) {}

  QueueId id() const { return id_; }
  bool empty() const { return tasks_.empty(); }
  const Task& front() const { return tasks_[next_]; }

  // Not push_back(), whose reference makes the compiler build the task on the stack and copy it.
  void Push(Task task) { tasks_.emplace_back() = task; }
  void Pop() { PopUntil(&front() + 1); }

  // For running several tasks before popping them. A Push() ends the pointers' life.
  const Task* begin() const { return tasks_.data() + next_; }
  const Task* end() const { return tasks_.data() + tasks_.size(); }
  void PopUntil(const Task* first_left) {
    if (first_left == end()) tasks_.clear();
    next_ = tasks_.empty() ? 0 : static_cast<size_t>(first_left - tasks_.data());
  }

  // A parked slave has been joined, and gets no more tasks until it is activated. Any other queue that runs
  // dry should ask for more of its call to be expanded.
  bool parked() const { return parked_; }
  void Park() { parked_ = true; }

 private:
  friend class TaskQueues;

  std::vector<Task> tasks_;
  size_t next_ = 0;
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
