#pragma once

#include <cstdint>
#include <memory>

#include "hccl_core/collective/call.h"
#include "hccl_core/instruction/instruction.h"
#include "hccl_core/types/capabilities.h"
#include "hccl_core/types/data_slice.h"

namespace hccl {

class Communicator;

// One rank in one call, as a program sees it. Peers can reach its SCRATCH only.
class Caller {
 public:
  Caller(Communicator& communicator, const Call& call, RankId rank);

  const Call& call() const { return call_; }
  RankId rank() const { return rank_; }
  RankId ranks() const;
  const BufferSizes& buffers() const { return buffers_; }
  Bytes scratch_size() const;
  const Capabilities& capabilities() const;

  // Links on different channels share nothing. Those that differ in their tag only share their queue pairs,
  // but have notifies of their own. Throws InvalidParamsException for a bad peer.
  LinkData LinkTo(RankId peer, uint32_t channel = 0, uint32_t tag = 0) const;
  // The call's reduction of `source` into `target`: by SDMA where the chip can, and else by a kernel.
  std::unique_ptr<Instruction> Reduce(const DataSlice& source, const DataSlice& target) const;

 private:
  Communicator& communicator_;
  const Call& call_;
  RankId rank_;
  BufferSizes buffers_;
};

}  // namespace hccl
