#pragma once

#include "hccl_core/collective/rank_call.h"
#include "hccl_core/collective/strand.h"

namespace hccl {

// send, recv and batch_send_recv. A send waits until its receiver is ready.
Steps RunPointToPoint(const RankCall& rank, Strand& strand);

}  // namespace hccl
