#include <algorithm>

#include "hccl_core/algorithms/catalog.h"

namespace hccl {
namespace {

void ReduceScatter(const Team& team, int k, Step& step) {
  const int gap = 1 << k;
  for (int offset = 0; offset + gap < team.size; offset += 2 * gap) {
    step.Send(team.Ahead(gap), {team.Ahead(gap + offset)}, Action::kReduce);
    step.Receive(team.Ahead(-gap), {team.Ahead(offset)}, Action::kReduce);
  }
}

void AllGather(const Team& team, int k, Step& step) {
  const int gap = 1 << k;
  const int count = std::min(gap, team.size - gap);
  step.Send(team.Ahead(gap), {team.Ahead(1 - count), count});
  step.Receive(team.Ahead(-gap), {team.Ahead(1 - count - gap), count});
}

void Scatter(const Team& team, int k, Step& step) {
  const int gap = 1 << k;
  const int distance = team.DistanceFromRoot();
  if (distance >= 2 * gap) return;
  const bool holds = distance < gap;
  for (int slice = holds ? distance + gap : distance; slice < team.size; slice += 2 * gap) {
    if (holds) {
      step.Send(team.Ahead(gap), {team.FromRoot(slice)});
    } else {
      step.Receive(team.Ahead(-gap), {team.FromRoot(slice)});
    }
  }
}

void Broadcast(const Team& team, int k, Step& step) {
  const int gap = 1 << k;
  const int distance = team.DistanceFromRoot();
  if (distance < gap && distance + gap < team.size) step.Send(team.Ahead(gap), {0, team.size});
  if (distance >= gap && distance < 2 * gap) step.Receive(team.Ahead(-gap), {0, team.size});
}

}  // namespace

Algorithm Nb() {
  return {.name = "nb",
          .aliases = {"bruck"},
          .reduce_scatter = {StepPerDoubling, ReduceScatter},
          .all_gather = {StepPerDoubling, AllGather},
          .scatter = {StepPerDoubling, Scatter}};
}

// NB with all data in one slice, as HCCL runs small messages.
Algorithm NbTree() { return {.name = "nb_tree", .broadcast = {StepPerDoubling, Broadcast}}; }

}  // namespace hccl
