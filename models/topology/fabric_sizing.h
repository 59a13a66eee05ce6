#pragma once

#include <algorithm>
#include <cstdint>

#include "models/cluster/cluster_spec.h"

namespace hcclsim {

constexpr uint64_t DivideUp(uint64_t count, uint64_t size) { return (count + size - 1) / size; }

inline uint32_t CountServers(const ClusterSpec& cluster) {
  return std::ranges::max(cluster.ranks, {}, &Placement::server).server + 1;
}

inline LinkSpec DeviceLink(const ClusterSpec& cluster) {
  return cluster.fabric.link.value_or(cluster.chip.nic);
}

}  // namespace hcclsim
