#pragma once

#include <optional>
#include <string>
#include <variant>

#include "hccl_core/types/data_slice.h"
#include "hccl_core/types/data_type.h"
#include "hccl_core/types/link_data.h"

namespace hccl {

// Bytes that an instruction reads or writes. The `Extend` instructions give them by address.
using Operand = std::variant<DataSlice, DataBuffer>;

inline Bytes SizeOf(const Operand& operand) {
  return std::visit([](const auto& place) { return place.GetSize(); }, operand);
}

// "scratch+128:64" or "0x1000:64"
std::string Describe(const Operand& operand);
// "RDMA 0.0->1.0": the protocol, then the rank and port of each end.
std::string Describe(const LinkData& link);
// ", sum of fp32", or nothing.
std::string DescribeSuffix(const std::optional<Reduction>& reduction);

}  // namespace hccl
