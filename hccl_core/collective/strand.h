#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "hccl_core/collective/steps.h"
#include "hccl_core/instruction/interpreter.h"
#include "hccl_core/platform/task_queue.h"

namespace hccl {

// The queues of one rank's call, handed out in the order in which they are first needed.
struct CallQueues {
  Interpreter interpreter;
  TaskQueues* queues = nullptr;
  QueueId used = 1;
};

// A line of steps on a queue of its own, the leader, which forks helper queues for work that runs side by
// side.
class Strand {
 public:
  // The most queues that all strands of a call use for one step. Further peers share them.
  static constexpr uint32_t kFullWidth = 32;

  Strand(CallQueues& call, TaskQueue& leader) : call_(&call), leader_(&leader) {}

  const Interpreter& interpreter() const { return call_->interpreter; }
  TaskQueue& leader() const { return *leader_; }
  uint32_t width() const { return width_; }
  void Emit(const InsValue& ins) const { interpreter().Run(ins, *leader_); }

  // Lane 0 is the leader, and the others are its helpers.
  TaskQueue& Lane(uint32_t lane);
  // Lets lanes 1 to `lanes` - 1 start once the leader has come this far.
  void Fork(uint32_t lanes);
  // Ends a helper's share of the work.
  void Release(uint32_t lane);
  // Holds the leader until lanes 1 to `lanes` - 1 have come to their release.
  void Await(uint32_t lanes);

  // The strand that lane `lane` leads, as one of `count` that run side by side.
  Strand& Child(uint32_t lane, uint32_t count);

 private:
  void Signal(InstructionType type, TaskQueue& own, const TaskQueue& other) const;

  CallQueues* call_;
  TaskQueue* leader_;
  uint32_t width_ = kFullWidth;
  std::vector<TaskQueue*> helpers_;
  std::vector<std::unique_ptr<Strand>> children_;
};

// Runs `parts` side by side; part i emits on parent.Child(i, parts.size()).
Steps Interleave(Strand& parent, std::vector<Steps> parts);

}  // namespace hccl
