#include "hccl_core/instruction/operand.h"

#include <fmt/core.h>

#include <array>

namespace hccl {

std::string Describe(const Operand& operand) {
  if (const auto* slice = std::get_if<DataSlice>(&operand)) {
    return fmt::format("{}+{}:{}", Name(slice->GetType()), slice->GetOffset(), slice->GetSize());
  }
  return fmt::format("{:#x}:{}", std::get<DataBuffer>(operand).GetAddr(), SizeOf(operand));
}

std::string Describe(const LinkData& link) {
  // Indexed by ConnectProtoType.
  constexpr std::array kProtocols = {"HCCS", "PCIE", "TCP", "RDMA", "UB", "UBOE", "UB_RTP"};
  return fmt::format("{} {}.{}->{}.{}{}", kProtocols[static_cast<size_t>(link.GetPortType().GetProto())],
                     link.GetLocalRankId(), link.GetLocalPortId(), link.GetRemoteRankId(),
                     link.GetRemotePortId(), link.GetTag() != 0 ? fmt::format(" tag {}", link.GetTag()) : "");
}

std::string DescribeSuffix(const std::optional<Reduction>& reduction) {
  return reduction ? fmt::format(", {} of {}", Name(reduction->op), Name(reduction->type)) : "";
}

}  // namespace hccl
