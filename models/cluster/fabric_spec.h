#pragma once

#include <cstdint>
#include <optional>

#include "models/cluster/chip_profile.h"

namespace hcclsim {

enum class FabricKind : uint8_t { kSwitch, kLeafSpine };
enum class Routing : uint8_t { kEcmp, kSpray };

// The network between the devices' NICs.
struct FabricSpec {
  FabricKind kind = FabricKind::kSwitch;
  Routing routing = Routing::kEcmp;
  // From a device to its first switch; unset: the chip's NIC.
  std::optional<LinkSpec> link;
  uint32_t servers_per_leaf = 1;
  uint32_t spines = 1;
  // One per leaf and spine pair. Without it, `oversubscription` gives the rate; without both, it is `link`.
  std::optional<LinkSpec> uplink;
  // A full leaf's rate to its devices over its rate to the spines.
  std::optional<double> oversubscription;
};

}  // namespace hcclsim
