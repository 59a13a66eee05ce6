#include "hccl_core/algorithms/catalog.h"

namespace hccl {
namespace {

// Beyond this, parts get too small to be worth a transfer each.
constexpr int kMostRotatingParts = 15;

// When reductions must take turns, each slice is cut in one part per peer. In every turn each peer works on a
// different part, so all links stay busy.
void ReduceScatter(const Team& team, int /*k*/, Step& step) {
  const int peers = team.size - 1;
  const int parts = team.ordered && peers <= kMostRotatingParts ? peers : 1;
  for (int distance = 1; distance <= peers; ++distance) {
    const int target = team.Ahead(distance);
    for (int part = 0; part < parts; ++part) {
      const int turn = (distance + part) % peers;
      step.Send(target, {target, 1, part, parts}, Action::kReduce).Leaf().InTurn(turn);
      step.Receive(team.Ahead(-distance), {team.self, 1, part, parts}, Action::kReduce).Leaf().InTurn(turn);
    }
  }
}

void AllGather(const Team& team, int /*k*/, Step& step) {
  for (int distance = 1; distance < team.size; ++distance) {
    step.Send(team.Ahead(distance), {team.self}).Leaf();
    step.Receive(team.Ahead(-distance), {team.Ahead(-distance)}).Leaf();
  }
}

void Scatter(const Team& team, int /*k*/, Step& step) {
  if (team.self != team.root) {
    step.Receive(team.root, {team.self});
    return;
  }
  for (int distance = 1; distance < team.size; ++distance)
    step.Send(team.Ahead(distance), {team.Ahead(distance)});
}

}  // namespace

Algorithm Mesh() {
  return {.name = "mesh",
          .aliases = {"two_shot", "two_shot_mesh", "mesh_two_shot", "full_mesh"},
          .reduce_scatter = {OneStep, ReduceScatter},
          .all_gather = {OneStep, AllGather},
          .scatter = {OneStep, Scatter},
          .all_to_all = PairOrder::kTogether,
          .overlaps_staging = true,
          .slices_per_staged = [](const Team& team) { return team.size; }};
}

Algorithm StagedMesh() { return {.name = "staged_mesh", .all_to_all = PairOrder::kTogetherStaged}; }

// Half of every transfer takes the direct link, and half goes through the switch.
Algorithm ConcurrentMesh() {
  Algorithm mesh = Mesh();
  mesh.name = "concurrent_mesh";
  mesh.aliases = {};
  mesh.all_to_all = PairOrder::kNone;
  mesh.strands = 2;
  mesh.second_strand_uses_nic = true;
  return mesh;
}

}  // namespace hccl
