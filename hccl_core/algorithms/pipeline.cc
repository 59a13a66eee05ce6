#include "hccl_core/algorithms/catalog.h"

namespace hccl {
namespace {

int GroupSize(const Team& team) { return team.group_starts[1]; }
int GroupCount(const Team& team) { return team.size / GroupSize(team); }

// Members with the same place in their groups form a ring. While a slice crosses to the next group, it also
// spreads over the mesh of this one.
void AllGather(const Team& team, int k, Step& step) {
  const int size = GroupSize(team);
  const int held = team.Ahead(-k * size);
  if (k + 1 < GroupCount(team)) {
    step.Send(team.Ahead(size), {held});
    step.Receive(team.Ahead(-size), {team.Wrap(held - size)});
  }
  const int place = team.self % size;
  for (int distance = 1; distance < size; ++distance) {
    const int ahead = ((place + distance) % size) - place;
    const int behind = ((place + size - distance) % size) - place;
    step.Send(team.self + ahead, {held}).Leaf().InTurn(distance);
    step.Receive(team.self + behind, {held + behind}).Leaf().InTurn(distance);
  }
}

}  // namespace

Algorithm Pipeline() {
  return {.name = "pipeline",
          .all_gather = {GroupCount, AllGather},
          .all_to_all = PairOrder::kPipelined,
          .grouping = Grouping::kEqual,
          .overlaps_staging = true,
          .slices_per_staged = GroupSize};
}

}  // namespace hccl
