#include "hccl_core/collective/strand.h"

#include <algorithm>
#include <numeric>

namespace hccl {

TaskQueue& Strand::Lane(uint32_t lane) {
  if (lane == 0) return *leader_;
  while (helpers_.size() < lane) helpers_.push_back(&(*call_->queues)[call_->used++]);
  return *helpers_[lane - 1];
}

void Strand::Fork(uint32_t lanes) {
  for (uint32_t lane = 1; lane < lanes; ++lane) {
    TaskQueue& helper = Lane(lane);
    Signal(InstructionType::LOCAL_POST_TO, *leader_, helper);
    Signal(InstructionType::LOCAL_WAIT_FROM, helper, *leader_);
    call_->queues->Activate(helper);
  }
}

void Strand::Release(uint32_t lane) {
  Signal(InstructionType::LOCAL_POST_TO, Lane(lane), *leader_);
  Lane(lane).Park();
}

void Strand::Await(uint32_t lanes) {
  for (uint32_t lane = 1; lane < lanes; ++lane)
    Signal(InstructionType::LOCAL_WAIT_FROM, *leader_, Lane(lane));
}

Strand& Strand::Child(uint32_t lane, uint32_t count) {
  while (children_.size() <= lane) {
    children_.push_back(std::make_unique<Strand>(*call_, Lane(static_cast<uint32_t>(children_.size()))));
  }
  children_[lane]->width_ = std::max(1U, width_ / count);
  return *children_[lane];
}

void Strand::Signal(InstructionType type, TaskQueue& own, const TaskQueue& other) const {
  interpreter().Run({.type = type, .other_queue = other.id()}, own);
}

Steps Interleave(Strand& parent, std::vector<Steps> parts) {
  const auto lanes = static_cast<uint32_t>(parts.size());
  std::vector<uint32_t> unfinished(lanes);
  std::iota(unfinished.begin(), unfinished.end(), 0U);
  parent.Fork(lanes);
  while (!unfinished.empty()) {
    std::erase_if(unfinished, [&](uint32_t lane) {
      parts[lane].Next();
      if (parts[lane]) return false;
      // The leader waits at once, or its empty queue would ask for all that the others have left.
      lane == 0 ? parent.Await(lanes) : parent.Release(lane);
      return true;
    });
    co_yield StepDone{};
  }
}

}  // namespace hccl
