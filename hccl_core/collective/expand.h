#pragma once

#include "hccl_core/collective/rank_call.h"
#include "hccl_core/collective/steps.h"
#include "hccl_core/platform/task_queue.h"

namespace hccl {

// The instructions of one rank's part in a call, lowered into `queues` step by step.
Steps Expand(RankCall rank, TaskQueues& queues);

}  // namespace hccl
