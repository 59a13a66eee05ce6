#pragma once

#include <bit>

#include "hccl_core/algorithms/schedule.h"

namespace hccl {

// Brings a team down to a power of two: among the first 2 x `extra` members, each odd one hands its work to
// the even one before it and sits out. Those that remain are the core, numbered from 0.
struct Fold {
  explicit Fold(const Team& team)
      : core(static_cast<int>(std::bit_floor(static_cast<unsigned>(team.size)))),
        extra(team.size - core),
        doublings(std::countr_zero(static_cast<unsigned>(core))),
        self(team.self) {}

  bool IsPaired() const { return self < 2 * extra; }
  bool SitsOut() const { return IsPaired() && self % 2 == 1; }
  int CoreIndex() const { return IsPaired() ? self / 2 : self - extra; }
  int MemberOf(int core_index) const { return core_index < extra ? 2 * core_index : core_index + extra; }

  void HandIn(Slices slices, Step& step) const {
    if (SitsOut()) {
      step.Send(self - 1, slices, Action::kReduce);
    } else if (IsPaired()) {
      step.Receive(self + 1, slices, Action::kReduce);
    }
  }
  void HandBack(Slices slices, Step& step) const {
    if (SitsOut()) {
      step.Receive(self - 1, slices);
    } else if (IsPaired()) {
      step.Send(self + 1, slices);
    }
  }

  int core;
  int extra;
  int doublings;
  int self;
};

}  // namespace hccl
