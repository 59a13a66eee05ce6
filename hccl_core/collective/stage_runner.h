#pragma once

#include "hccl_core/collective/round.h"
#include "hccl_core/collective/strand.h"

namespace hccl {

// A stage as one rank runs it in one round.
struct RankStage {
  const Level* level = nullptr;
  Pass pass;
  Team team;
  // The place of the team's member 0 in the plan's order of ranks.
  int first_position = 0;
  Partition partition;
  uint32_t first_channel = 0;
  bool loads = false;
  bool stores = false;
  bool reduces_into_output = false;
};

// Turns the schedule's moves into transfers, with the staging copies that run beside them.
Steps RunStage(const RankCall& rank, const Round& round, const RankStage& stage, Strand& strand);

}  // namespace hccl
