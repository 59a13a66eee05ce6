#include <algorithm>

#include "hccl_core/algorithms/catalog.h"
#include "hccl_core/algorithms/fold.h"

namespace hccl {
namespace {

int SliceCount(const Team& team) { return team.any_layout ? Fold(team).core : team.size; }

// A step to fold, the halvings, and a step that gives the members that sat out their slices.
int StepCount(const Team& team) { return Fold(team).doublings + 2; }

void ReduceScatter(const Team& team, int k, Step& step) {
  const Fold fold(team);
  if (k == 0) {
    fold.HandIn({0, SliceCount(team)}, step);
  } else if (k > fold.doublings) {
    if (!team.any_layout) fold.HandBack({team.self | 1}, step);
  } else if (!fold.SitsOut()) {
    const int half = fold.core >> k;
    const auto half_of = [&](int core_index) -> Slices {
      const int first = core_index / half * half;
      if (team.any_layout) return {first, half};
      return {fold.MemberOf(first), fold.MemberOf(first + half) - fold.MemberOf(first)};
    };
    const int partner = fold.CoreIndex() ^ half;
    step.Send(fold.MemberOf(partner), half_of(partner), Action::kReduce);
    step.Receive(fold.MemberOf(partner), half_of(fold.CoreIndex()), Action::kReduce);
  }
}

// Each holder gives away the farther half of what it holds.
void Scatter(const Team& team, int k, Step& step) {
  const int half = 1 << (StepPerDoubling(team) - 1 - k);
  const int distance = team.DistanceFromRoot();
  if (distance % (2 * half) == half) {
    step.Receive(team.Ahead(-half), {team.self, std::min(half, team.size - distance)});
  } else if (distance % (2 * half) == 0 && distance + half < team.size) {
    step.Send(team.Ahead(half), {team.Ahead(half), std::min(half, team.size - distance - half)});
  }
}

void Broadcast(const Team& team, int k, Step& step) {
  Scatter(team, k, step);
  for (Move& move : step.moves()) move.slices = {0, SliceCount(team)};
}

}  // namespace

Algorithm HalvingDoubling() {
  return {.name = "hd",
          .aliases = {"halving_doubling", "rhd", "H-D_R"},
          .reduce_scatter = {StepCount, ReduceScatter},
          .scatter = {StepPerDoubling, Scatter},
          .broadcast = {StepPerDoubling, Broadcast},
          .slices = SliceCount};
}

}  // namespace hccl
