#pragma once

#include "hccl_core/collective/plan.h"

namespace hccl {

// Checks the call's arguments, and plans it with the algorithm that it names or else the one that HCCL would
// choose. Throws HcclException for what HCCL refuses, and for what no algorithm here can do.
Plan SelectPlan(const Call& call, const Communicator& communicator);

}  // namespace hccl
