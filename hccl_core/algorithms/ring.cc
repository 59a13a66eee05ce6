#include "hccl_core/algorithms/catalog.h"

namespace hccl {
namespace {

// Slice i starts at member i + 1 and gathers a contribution at each hop on its way round to member i.
void ReduceScatter(const Team& team, int k, Step& step) {
  step.Send(team.Ahead(1), {team.Ahead(-1 - k)}, Action::kReduce);
  step.Receive(team.Ahead(-1), {team.Ahead(-2 - k)}, Action::kReduce);
}

void AllGather(const Team& team, int k, Step& step) {
  const bool last = k == team.size - 2;
  step.Send(team.Ahead(1), {team.Ahead(-k)}).leaf = last;
  step.Receive(team.Ahead(-1), {team.Ahead(-1 - k)}).leaf = last;
}

// The farthest member's slice leaves first, so that all arrive in the last step.
void Scatter(const Team& team, int k, Step& step) {
  const int distance = team.DistanceFromRoot();
  if (distance <= k) step.Send(team.Ahead(1), {team.Ahead(-1 - k)});
  if (distance > 0 && distance <= k + 1) step.Receive(team.Ahead(-1), {team.Ahead(-2 - k)});
}

void Broadcast(const Team& team, int k, Step& step) {
  if (team.DistanceFromRoot() == k) step.Send(team.Ahead(1), {0, team.size});
  if (team.DistanceFromRoot() == k + 1) step.Receive(team.Ahead(-1), {0, team.size});
}

}  // namespace

Algorithm Ring() {
  return {.name = "ring",
          .reduce_scatter = {StepPerPeer, ReduceScatter, true},
          .all_gather = {StepPerPeer, AllGather, true},
          .scatter = {StepPerPeer, Scatter},
          .broadcast = {StepPerPeer, Broadcast},
          .overlaps_staging = true};
}

}  // namespace hccl
