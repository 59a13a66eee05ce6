#pragma once

#include "hccl_core/collective/rank_call.h"
#include "hccl_core/collective/strand.h"

namespace hccl {

// Every op but the all-to-alls and point-to-point. Each round copies a part of the input to the staging
// buffer, runs the plan's stages on it and copies the result out.
Steps RunSlicedCollective(const RankCall& rank, Strand& strand);

}  // namespace hccl
