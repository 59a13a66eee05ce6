#include "hccl_core/algorithms/catalog.h"

namespace hccl {
namespace {

void Broadcast(const Team& team, int /*k*/, Step& step) {
  if (team.self != team.root) {
    step.Receive(team.root, {0, team.size}).InTurn(team.DistanceFromRoot());
    return;
  }
  for (int distance = 1; distance < team.size; ++distance)
    step.Send(team.Ahead(distance), {0, team.size}).InTurn(distance);
}

}  // namespace

Algorithm Star() { return {.name = "star", .scatter = Mesh().scatter, .broadcast = {OneStep, Broadcast}}; }

}  // namespace hccl
