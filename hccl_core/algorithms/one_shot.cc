#include "hccl_core/algorithms/catalog.h"

namespace hccl {
namespace {

// Both algorithms collect their operands first and add them in member order, so every element of every result
// is rounded alike, whatever the size of the buffer.
void CollectOwnSlice(const Team& team, int /*k*/, Step& step) {
  for (int distance = 1; distance < team.size; ++distance) {
    step.Send(team.Ahead(distance), {team.Ahead(distance)}, Action::kCollect).Leaf();
    step.Receive(team.Ahead(-distance), {team.self}, Action::kCollect).Leaf();
  }
}

void CollectVector(const Team& team, int /*k*/, Step& step) {
  for (int distance = 1; distance < team.size; ++distance) {
    step.Send(team.Ahead(distance), {0, team.size}, Action::kCollect);
    step.Receive(team.Ahead(-distance), {0, team.size}, Action::kCollect);
  }
}

}  // namespace

Algorithm OrderedMesh() {
  return {.name = "ordered_mesh",
          .reduce_scatter = {OneStep, CollectOwnSlice},
          .all_gather = Mesh().all_gather,
          .scatter = Mesh().scatter,
          .collect_room = CollectRoom::kSlice,
          .overlaps_staging = true};
}

Algorithm OneShot() {
  Algorithm one_shot = OrderedMesh();
  one_shot.name = "one_shot";
  one_shot.aliases = {"one_shot_mesh", "mesh_one_shot"};
  one_shot.all_reduce = {OneStep, CollectVector};
  one_shot.collect_room = CollectRoom::kVector;
  return one_shot;
}

}  // namespace hccl
