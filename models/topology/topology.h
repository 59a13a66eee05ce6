#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hccl_core/types/ids.h"
#include "models/cluster/cluster_spec.h"
#include "models/topology/cable_graph.h"
#include "models/topology/router.h"
#include "sim/network.h"

namespace hcclsim {

// The cables of a cluster, and the routes over those that are up.
class Topology {
 public:
  // Throws SpecError.
  explicit Topology(const ClusterSpec& cluster);
  ~Topology();

  const CableGraph& graph() const;
  // Indexed by sim::LinkId. Under spray, a cable that stands for a pool of equal ones has their sum.
  const std::vector<Bandwidth>& capacities() const;
  // The link that routes name in place of `link`: itself, unless it is in a pool.
  sim::LinkId StandInFor(sim::LinkId link) const;
  // Whether the chip's own wiring joins the two ranks at all, cables that are down included.
  bool AreWired(hccl::RankId from, hccl::RankId to) const;
  // Replaces `hops` with the route between two different ranks; nothing if every path has a cable down.
  // ECMP picks among equal paths by the two ranks, `flow_key` and the cluster's seed. Throws sim::Unsupported
  // for a route that cannot be modelled, such as a platform file's over a cable that is down.
  std::optional<PathInfo> FindRoute(hccl::RankId from, hccl::RankId to, Plane plane, uint64_t flow_key,
                                    std::vector<sim::Hop>& hops);

  // The cables, ascending, that the cluster's fault number `fault` acts on.
  const std::vector<CableId>& CablesOfFault(size_t fault) const;
  // `cable` is one that a fault names.
  void SetDown(CableId cable, bool down);
  std::string CableName(CableId cable) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace hcclsim
