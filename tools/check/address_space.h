#pragma once

#include <deque>
#include <string>

#include "hccl_core/types/id_map.h"
#include "models/observer.h"
#include "tools/check/shadow_memory.h"

namespace hcclsim {

// The memory that a call may touch: its own input and output, and the staging buffer of each rank of its
// communicator.
class AddressSpace {
 public:
  void Add(const CommunicatorEvent& communicator);
  const CommunicatorEvent& communicator(CommunicatorId id) const { return communicators_[id]; }

  // Why `call` may not touch `extent`, or nothing.
  std::string Violation(const CallEvent& call, DeviceRange extent) const;

 private:
  std::deque<CommunicatorEvent> communicators_;
  hccl::IdMap<uint64_t, hccl::DataBuffer> staging_;  // By communicator and cluster rank.
};

}  // namespace hcclsim
