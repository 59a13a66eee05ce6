#pragma once

#include "hccl_core/collective/plan.h"

namespace hccl {

// The stage runner trusts its schedules, so those that are not built in are walked once beforehand. Throws
// InvalidParamsException for a move that is out of range, or that its peer does not state too.
void CheckSchedules(const Level& level, const Stage& stage, int root);

}  // namespace hccl
