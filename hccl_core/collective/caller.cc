#include "hccl_core/collective/caller.h"

#include "hccl_core/communicator/communicator.h"
#include "hccl_core/instruction/local_instructions.h"

namespace hccl {

Caller::Caller(Communicator& communicator, const Call& call, RankId rank)
    : communicator_(communicator), call_(call), rank_(rank), buffers_(BuffersOf(call, rank, ranks())) {}

RankId Caller::ranks() const { return communicator_.size(); }

Bytes Caller::scratch_size() const { return communicator_.endpoint(rank_).exported().scratch.GetSize(); }

const Capabilities& Caller::capabilities() const { return communicator_.capabilities(); }

LinkData Caller::LinkTo(RankId peer, uint32_t channel, uint32_t tag) const {
  return LinkData(communicator_.LinkBetween(rank_, peer, channel).port, rank_, peer, channel, channel, tag);
}

std::unique_ptr<Instruction> Caller::Reduce(const DataSlice& source, const DataSlice& target) const {
  const Reduction reduction = ReductionOf(call_);
  if (capabilities().ReducesInline(reduction))
    return std::make_unique<InsLocalReduce>(source, target, reduction.type, reduction.op);
  return std::make_unique<InsKernelReduce>(source, target, reduction);
}

}  // namespace hccl
