#pragma once

#include "hccl_core/algorithms/schedule.h"
#include "hccl_core/collective/call.h"
#include "hccl_core/collective/exchange.h"
#include "hccl_core/collective/plan.h"
#include "hccl_core/communicator/communicator.h"

namespace hccl {

class Listing;

// Room to build a step in. It holds nothing between steps, so all ranks share one.
struct StepScratch {
  Step step;
  Step other_step;
  Exchange exchange;
};

// One rank's part in one call. All that it points to must last until the call has been expanded.
struct RankCall {
  Communicator* communicator = nullptr;
  const Call* call = nullptr;
  const Plan* plan = nullptr;
  StepScratch* scratch = nullptr;
  RankId rank = 0;
  Address input = 0;
  Address output = 0;
  Listing* listing = nullptr;  // A program fills it in, if there is one.

  Address staging() const { return communicator->endpoint(rank).exported().scratch.GetAddr(); }
  // Where the second half of every rank's staging buffer starts. Data that cannot go to its place lands
  // there.
  Bytes landing_offset() const { return communicator->staging_size(); }
  Bytes element_size() const { return SizeOf(call->data_type); }
  Reduction reduction() const { return ReductionOf(*call); }
};

}  // namespace hccl
