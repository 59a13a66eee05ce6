#include <bit>

#include "hccl_core/algorithms/catalog.h"

namespace hccl {
namespace {

// Each half of the data flows down its tree in this many chunks.
constexpr int kChunks = 32;

int DepthOf(int node) { return static_cast<int>(std::bit_width(static_cast<unsigned>(node))); }

// The root is node 0 and feeds node 1; node i has the children 2i and 2i + 1. The second tree numbers the
// members backwards, so that the inner nodes of one tree are leaves of the other.
void Broadcast(const Team& team, int k, Step& step) {
  const int direction = team.strand == 0 ? 1 : -1;
  const int node = team.Wrap(direction * team.DistanceFromRoot());
  const int outgoing = k - DepthOf(node);
  const int incoming = outgoing + 1;
  if (node > 0 && incoming >= 0 && incoming < kChunks) {
    step.Receive(team.FromRoot(direction * (node / 2)), {incoming}).InTurn(node % 2);
  }
  if (outgoing < 0 || outgoing >= kChunks) return;
  for (const int child : {2 * node, (2 * node) + 1}) {
    if (child > 0 && child < team.size)
      step.Send(team.FromRoot(direction * child), {outgoing}).InTurn(child % 2);
  }
}

}  // namespace

Algorithm DoubleTree() {
  return {.name = "double_binary_tree",
          .aliases = {"double_tree", "tree", "dbt"},
          .broadcast = {[](const Team& team) { return kChunks + DepthOf(team.size - 1) - 1; }, Broadcast},
          .slices = [](const Team& /*team*/) { return kChunks; },
          .strands = 2};
}

}  // namespace hccl
