#pragma once

#include <cstdint>
#include <vector>

#include "hccl_core/algorithms/algorithm.h"

namespace hccl {

// What a team has to achieve.
enum class Goal : uint8_t { kReduceScatter, kAllGather, kAllReduce, kScatter, kGather, kBroadcast, kReduce };

// One run of a schedule, for the goal that it reaches by itself.
struct Pass {
  const Schedule* schedule = nullptr;
  Goal goal = Goal::kAllReduce;
  // Last step first, with senders and receivers swapped: what spread data then brings it together.
  bool backwards = false;

  bool Reduces() const {
    return goal == Goal::kReduceScatter || goal == Goal::kAllReduce || goal == Goal::kReduce;
  }
  // Replaces the moves of `step` with those of the pass's step `k` of `steps`.
  void Fill(const Team& team, int k, int steps, Step& step) const {
    step.moves().clear();
    schedule->step(team, backwards ? steps - 1 - k : k, step);
    if (!backwards) return;
    for (Move& move : step.moves()) {
      move.is_send = !move.is_send;
      move.action = Reduces() ? Action::kReduce : Action::kCopy;
    }
  }
};

// The passes that reach `goal` with what `algorithm` defines; none if it cannot.
std::vector<Pass> PassesFor(const Algorithm& algorithm, Goal goal);

}  // namespace hccl
