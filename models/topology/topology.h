#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hccl_core/types/ids.h"
#include "models/cluster/cluster_spec.h"
#include "sim/network.h"

namespace hcclsim {

// Cable c is the links 2c and 2c + 1, one for each direction.
using CableId = uint32_t;

enum class Plane : uint8_t {
  kWiring,  // The chip's own mesh and switch.
  kFabric,  // From NIC to NIC.
};

struct PathInfo {
  Duration latency;
  LinkType type = LinkType::kRoce;
};

// The cables of a cluster, and the routes over those that are up.
class Topology {
 public:
  // Throws SpecError.
  explicit Topology(const ClusterSpec& cluster);
  ~Topology();

  // Indexed by sim::LinkId.
  const std::vector<Bandwidth>& capacities() const;
  // Whether the chip's own wiring joins the two ranks at all, cables that are down included.
  bool AreWired(hccl::RankId from, hccl::RankId to) const;
  // Replaces `hops` with the route between two different ranks; nothing if every path has a cable down.
  // ECMP picks among equal paths by `flow_key` and the cluster's seed.
  std::optional<PathInfo> FindRoute(hccl::RankId from, hccl::RankId to, Plane plane, uint64_t flow_key,
                                    std::vector<sim::Hop>& hops);

  // The cable that the cluster's fault number `fault` names.
  CableId CableOfFault(size_t fault) const;
  void SetDown(CableId cable, bool down);
  std::string CableName(CableId cable) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace hcclsim
