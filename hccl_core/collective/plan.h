#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hccl_core/algorithms/passes.h"
#include "hccl_core/collective/call.h"
#include "hccl_core/types/alignment.h"
#include "hccl_core/types/device_type.h"

namespace hccl {

class Communicator;
struct Program;

// One axis of the cluster and the algorithm that runs along it. A team's members lie `stride` apart in the
// hierarchy's order, or in rank order.
struct Level {
  const Algorithm* algorithm = nullptr;
  int stride = 1;
  int size = 1;
  bool ordered = false;
  std::vector<int> group_starts;
};

// A pass along one level.
struct Stage {
  size_t level = 0;
  Pass pass;
  bool any_layout = false;
  // Only the teams that the root's data passes through take part.
  bool roots_teams_only = false;
};

// The parts in which a call's data can be shared out between branches.
inline constexpr Bytes kEighths = 8;

// The stages that a share of the data goes through, round after round, in that share of the staging buffer.
struct Branch {
  // In the order in which they cut the data: each works on one slice of the one before.
  std::vector<Level> levels;
  std::vector<Stage> stages;
  Bytes first_eighth = 0;
  Bytes end_eighth = kEighths;
  // Of the vector, or of each rank's block.
  Bytes round_size = 0;
  // The rank whose block stands at each place of the staged vector; empty if they stand in rank order.
  std::vector<RankId> block_owners;
  // The first stage reads the user's input as it goes, and the last writes the user's output.
  bool loads_as_it_goes = false;
  bool stores_as_it_goes = false;
  // The last step of a reduce-scatter adds straight into the user's output.
  bool reduces_into_output = false;
  int slices_per_staged = 1;
  Bytes alignment = kSliceAlignment;  // Of a vector's slices.
};

// How all ranks run one call.
struct Plan {
  std::string name;
  std::string reason;
  Expansion expansion = Expansion::kHost;
  const Program* program = nullptr;  // It runs in place of all that follows.
  // The vector cores that read from one peer at a time. An all-to-all has four, each reading half of the
  // time.
  uint32_t readers_per_peer = 1;
  bool in_rank_order = false;
  std::vector<Branch> branches;
  // Where each rank's block starts in the larger user buffer, for the V forms.
  std::vector<Bytes> block_starts;
  // The largest message of an all-to-all.
  Bytes largest_pair = 0;
};

// What the user, or a selection rule, asks for.
struct Recipe {
  // One for a flat run; or one each for inside a module, across modules and across superpods.
  std::vector<const Algorithm*> algorithms;
  Expansion expansion = Expansion::kHost;
  // Unless 0, so many eighths of the data take the levels inside first while the rest take them across first.
  Bytes parallel_eighths = 0;
};

// Throws NotSupportException if an algorithm cannot do its part.
Plan MakePlan(const Call& call, const Recipe& recipe, const Communicator& communicator);

// Reduce-scatter, all-gather and scatter work on one block per rank; the others on one vector.
constexpr bool HasBlocks(Op op) {
  return op == Op::kReduceScatter || op == Op::kReduceScatterV || op == Op::kAllGather ||
         op == Op::kAllGatherV || op == Op::kScatter;
}

// Whether an all-to-all on these levels passes its blocks through a third rank.
inline bool Relays(const std::vector<Level>& levels) {
  return levels.size() > 1 ||
         (!levels.empty() && levels.front().algorithm->all_to_all == PairOrder::kPipelined);
}

// A barrier is an all-reduce of eight floats that no user sees.
inline constexpr Bytes kBarrierBytes = 32;

}  // namespace hccl
