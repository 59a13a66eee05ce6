#pragma once

#include <cstdint>

#include "hccl_core/types/data_type.h"
#include "hccl_core/types/device_type.h"
#include "hccl_core/types/enum_set.h"
#include "hccl_core/types/link_data.h"

namespace hccl {

// What HCCL can do on one chip generation.
struct Capabilities {
  EnumSet<DataType> movable;
  EnumSet<DataType> reducible;
  EnumSet<DataType> without_product;
  // SDMA reduces these as it copies.
  EnumSet<DataType> inline_types;
  EnumSet<ReduceOp> inline_ops;
  bool network_reduces = true;
  ConnectProtoType network = ConnectProtoType::RDMA;
  // The devices of one server talk by the network's protocol too, over the server's own wiring.
  bool network_inside_server = false;
  bool counter_notifies = false;
  // Off: the staging buffer is as large as any call needs.
  bool staged = true;
  // The most queues that one call may use, the master included.
  uint32_t max_queues = 41;
  // A server with more devices than this acts as several.
  uint32_t module_size = kMaxRanks;
  Bytes largest_sdma = 4 * kGiB;
  Bytes largest_network_request = 2 * kGiB;
  Expansion expansion = Expansion::kHost;

  constexpr bool ReducesInline(Reduction reduction) const {
    return inline_types.Contains(reduction.type) && inline_ops.Contains(reduction.op);
  }
  constexpr bool ReducesOver(BasePortType port, Reduction reduction) const {
    return ReducesInline(reduction) && (port.IsP2P() || network_reduces);
  }
};

const Capabilities& CapabilitiesOf(DevType type);

}  // namespace hccl
