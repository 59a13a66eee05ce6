#pragma once

#include <string>

#include "hccl_core/algorithms/program.h"
#include "hccl_core/collective/rank_call.h"
#include "hccl_core/platform/task_queue.h"

namespace hccl {

// Throws NotSupportException unless `program` can run this call.
void CheckProgram(const Program& program, const Call& call, RankId ranks);

// Grows the communicator's SCRATCH to what the program needs for this call.
void MakeRoom(const Program& program, const Call& call, Communicator& communicator);

// Empty unless the program was not meant for a larger buffer of this size.
std::string SizeWarning(const Program& program, Bytes size);

// Lowers all of one rank's part in a call whose plan is a program.
void RunProgram(const RankCall& rank, const Interpreter& interpreter, TaskQueues& queues);

}  // namespace hccl
