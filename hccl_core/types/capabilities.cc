#include "hccl_core/types/capabilities.h"

namespace hccl {
namespace {

using enum DataType;
using Types = EnumSet<DataType>;

constexpr Types kMovable910 = {INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, FP16, FP32, FP64};
constexpr Types kMovableA2 = kMovable910 | Types{BFP16};
constexpr Types kMovable950 = kMovableA2 | Types{HIF8, FP8E4M3, FP8E5M2, FP8E8M0};
constexpr Types kReducible910 = {INT8, INT32, INT64, FP16, FP32};
constexpr Types kReducibleA2 = kReducible910 | Types{INT16, BFP16};
constexpr Types kInlineA2 = {INT8, INT16, INT32, FP16, FP32, BFP16};

constexpr Capabilities k910 = {
    .movable = kMovable910,
    .reducible = kReducible910,
    .inline_types = {FP32},
    .inline_ops = {ReduceOp::SUM},
    .network_reduces = false,
};

constexpr Capabilities kA2 = {
    .movable = kMovableA2,
    .reducible = kReducibleA2,
    .without_product = {INT16, BFP16},
    .unevenly_reducible = kInlineA2,
    .inline_types = kInlineA2,
    .inline_ops = {ReduceOp::SUM, ReduceOp::MAX, ReduceOp::MIN},
    .module_size = 8,
    .direct_access = DirectAccess::kOneLevel,
    .direct_alignment = kTunedAlignment,
};

constexpr Capabilities kA3 = [] {
  Capabilities a3 = kA2;
  a3.unevenly_reducible = kReducibleA2;
  a3.module_size = kMaxRanks;
  a3.expansion = Expansion::kAiCpu;
  a3.direct_access = DirectAccess::kAlways;
  a3.scatters_inside_first = true;
  return a3;
}();

constexpr Capabilities k950 = {
    .movable = kMovable950,
    .reducible = kReducibleA2 | Types{UINT64, FP64},
    .without_product = {INT16, BFP16},
    .unevenly_reducible = kReducibleA2,
    .uneven_product = true,
    .inline_types = kInlineA2 | Types{UINT8, UINT16, UINT32, BF16_SAT},
    .inline_ops = {ReduceOp::SUM, ReduceOp::MAX, ReduceOp::MIN, ReduceOp::EQUAL},
    .network = ConnectProtoType::UB,
    .network_inside_server = true,
    .counter_notifies = true,
    .largest_network_request = 256 * kMiB,
    .expansion = Expansion::kAiCpu,
    .direct_access = DirectAccess::kAlways,
    .scatters_inside_first = true,
    .always_deterministic = true,
    .peers_at_once = 16,
};

constexpr Capabilities kGeneric = {
    .movable = kMovable950 | Types{INT128},
    .reducible = kMovableA2,
    .unevenly_reducible = kMovableA2,
    .uneven_product = true,
    .inline_types = kMovableA2,
    .inline_ops = {ReduceOp::SUM, ReduceOp::PROD, ReduceOp::MAX, ReduceOp::MIN},
    .network_inside_server = true,
    .counter_notifies = true,
    .staged = false,
    .max_queues = 2 * kMaxRanks,
    .largest_sdma = kMaxBufferBytes,
    .largest_network_request = kMaxBufferBytes,
    .peers_at_once = kMaxRanks,
};

}  // namespace

const Capabilities& CapabilitiesOf(DevType type) {
  switch (type) {
    case DevType::DEV_TYPE_910B:
      return kA2;
    case DevType::DEV_TYPE_910_93:
      return kA3;
    case DevType::DEV_TYPE_950:
      return k950;
    case DevType::DEV_TYPE_GENERIC:
      return kGeneric;
    default:
      return k910;
  }
}

}  // namespace hccl
