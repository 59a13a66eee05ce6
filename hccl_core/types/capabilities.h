#pragma once

#include <cstdint>

#include "hccl_core/types/alignment.h"
#include "hccl_core/types/data_type.h"
#include "hccl_core/types/device_type.h"
#include "hccl_core/types/enum_set.h"
#include "hccl_core/types/link_data.h"

namespace hccl {

// When a collective's first and last stages work on the user's buffers, and do not wait for whole copies.
enum class DirectAccess : uint8_t { kNever, kOneLevel, kAlways };

// What HCCL can do on one chip generation.
struct Capabilities {
  EnumSet<DataType> movable;
  EnumSet<DataType> reducible;
  EnumSet<DataType> without_product;
  // By reduce_scatter_v.
  EnumSet<DataType> unevenly_reducible;
  bool uneven_product = false;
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
  DirectAccess direct_access = DirectAccess::kNever;
  // Of slices that go straight between the user's buffers and a peer.
  Bytes direct_alignment = kSliceAlignment;
  // A reduce-scatter starts inside the modules, and an all-gather ends there.
  bool scatters_inside_first = false;
  bool always_deterministic = false;
  // In an all-to-all.
  uint32_t peers_at_once = 8;

  constexpr bool ReducesInline(Reduction reduction) const {
    return inline_types.Contains(reduction.type) && inline_ops.Contains(reduction.op);
  }
  constexpr bool ReducesOver(BasePortType port, Reduction reduction) const {
    return ReducesInline(reduction) && (port.IsP2P() || network_reduces);
  }
};

const Capabilities& CapabilitiesOf(DevType type);

}  // namespace hccl
