#pragma once

#include <cstdint>

#include "hccl_core/types/ids.h"
#include "hccl_core/types/link_data.h"

namespace hccl {

// One device, as the communication stack sees it. Work reaches the device through TaskQueues.
class Dispatcher {
 public:
  virtual ~Dispatcher() = default;

  // Never returns 0.
  virtual Address Allocate(Bytes size) = 0;
  virtual void Free(Address address) = 0;
  // Returns the first of `count` cleared notifies with consecutive ids. Ids are unique across devices.
  virtual NotifyId CreateNotifies(uint32_t count) = 0;
  // Returns the first of `count` connections from this device to `peer`, with consecutive ids.
  // These too are unique across devices.
  virtual ConnectionId Connect(Dispatcher& peer, BasePortType port, uint32_t count) = 0;
};

using HcclDispatcher = Dispatcher*;

}  // namespace hccl
