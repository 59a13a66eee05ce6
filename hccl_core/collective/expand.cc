#include "hccl_core/collective/expand.h"

#include "hccl_core/collective/all_to_all.h"
#include "hccl_core/collective/point_to_point.h"
#include "hccl_core/collective/programmed_call.h"
#include "hccl_core/collective/sliced_collective.h"

namespace hccl {
namespace {

Steps Run(const RankCall& rank, Strand& strand) {
  if (IsPointToPoint(rank.call->op)) return RunPointToPoint(rank, strand);
  if (!IsAllToAll(rank.call->op)) return RunSlicedCollective(rank, strand);
  return Relays(rank.plan->branches.front().levels) ? RunRelayedAllToAll(rank, strand)
                                                    : RunDirectAllToAll(rank, strand);
}

}  // namespace

Steps Expand(RankCall rank, TaskQueues& queues) {
  if (IsEmpty(*rank.call)) co_return;
  Communicator& communicator = *rank.communicator;
  const Interpreter interpreter(communicator.endpoint(rank.rank), communicator.settings().multi_qp_threshold);
  if (rank.plan->program != nullptr) {
    RunProgram(rank, interpreter, queues);
    co_return;
  }
  CallQueues call_queues{interpreter, &queues};
  Strand master(call_queues, queues[0]);
  if (communicator.size() == 1 && !IsPointToPoint(rank.call->op)) {
    if (rank.input != rank.output)
      master.Emit(Copy{rank.input, rank.output, BuffersOf(*rank.call, 0, 1).input}.AsInstruction());
    co_return;
  }
  co_yield Run(rank, master);
}

}  // namespace hccl
