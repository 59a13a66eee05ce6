#include "hccl_core/algorithms/catalog.h"

namespace hccl {
namespace {

// The mesh, one distance at a time.
void AllGather(const Team& team, int k, Step& step) {
  step.Send(team.Ahead(k + 1), {team.self});
  step.Receive(team.Ahead(-k - 1), {team.Ahead(-k - 1)});
}

void Scatter(const Team& team, int k, Step& step) {
  if (team.self == team.root) step.Send(team.Ahead(k + 1), {team.Ahead(k + 1)});
  if (team.DistanceFromRoot() == k + 1) step.Receive(team.root, {team.self});
}

}  // namespace

Algorithm Pairwise() {
  return {.name = "pairwise",
          .all_gather = {StepPerPeer, AllGather},
          .scatter = {StepPerPeer, Scatter},
          .all_to_all = PairOrder::kOneByOne};
}

}  // namespace hccl
