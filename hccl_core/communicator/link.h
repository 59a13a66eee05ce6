#pragma once

#include <cstdint>

#include "hccl_core/types/ids.h"
#include "hccl_core/types/link_data.h"

namespace hccl {

class Endpoint;

// One rank's end of a link that is up.
struct Link {
  Endpoint* remote = nullptr;
  Address remote_scratch = 0;  // Nearly every step needs it.
  BasePortType port{PortDeploymentType::P2P, ConnectProtoType::HCCS};
  // More than one on RDMA only. Their connections have consecutive ids.
  uint16_t queue_pairs = 1;
  ConnectionId connection = 0;
  NotifyId local_notifies = 0;
  NotifyId remote_notifies = 0;
  // Lets a step find what it has noted about this link without a search.
  mutable uint32_t place_in_step = 0;
};

// Positions in a link's set of notifies.
inline constexpr uint32_t kReadyNotify = 0;
inline constexpr uint32_t kFinNotify = 1;
inline constexpr uint32_t kFinAckNotify = 2;

constexpr uint32_t FinNotifyOf(uint32_t queue_pair) {
  return queue_pair == 0 ? kFinNotify : kFinAckNotify + queue_pair;
}

}  // namespace hccl
