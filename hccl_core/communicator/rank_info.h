#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "hccl_core/types/device_type.h"
#include "hccl_core/types/ids.h"

namespace hccl {

class HcclIpAddress {
 public:
  explicit HcclIpAddress(std::string text) : text_(std::move(text)) {}
  // A virtual NIC inside a server goes by its device's physical id.
  explicit HcclIpAddress(uint32_t device_id) : text_(std::to_string(device_id)) {}

  const std::string& GetReadableAddress() const { return text_; }

  auto operator<=>(const HcclIpAddress&) const = default;

 private:
  std::string text_;
};

// The fields keep upstream's names.
// NOLINTBEGIN(readability-identifier-naming)
struct RankInfo {
  RankId userRank = kInvalidRank;
  int32_t devicePhyId = -1;
  DevType deviceType = DevType::DEV_TYPE_NOSOC;
  std::string serverId;
  std::string superPodId;  // Empty outside a superpod.
  std::vector<HcclIpAddress> nicIp;
};
// NOLINTEND(readability-identifier-naming)

// The shape of the devices inside a server.
enum class TopoType : uint8_t {
  TOPO_TYPE_COMMON,
  TOPO_TYPE_8P_RING,
  TOPO_TYPE_4P_MESH,
  TOPO_TYPE_2P_MESH,
  TOPO_TYPE_1P_MESH,
  TOPO_TYPE_4P_RING,
  TOPO_TYPE_NP_SINGLE_RING,
  TOPO_TYPE_8P_MESH,
  TOPO_TYPE_NP_MESH,
  TOPO_TYPE_NP_DOUBLE_RING,
  TOPO_TYPE_HETEROG,
  TOPO_TYPE_ES_MESH,
  TOPO_TYPE_RESERVED,
};

}  // namespace hccl
