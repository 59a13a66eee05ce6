#pragma once

#include <optional>
#include <vector>

#include "hccl_core/types/ids.h"
#include "models/cluster/cluster_spec.h"
#include "models/topology/adjacency.h"
#include "models/topology/cable_graph.h"
#include "models/topology/router.h"

namespace hcclsim {

// The chip's own mesh and switch, for the devices that are in use.
class ServerWiring {
 public:
  // Adds its nodes and cables to `graph`.
  ServerWiring(const ClusterSpec& cluster, CableGraph& graph);

  bool Joins(hccl::RankId from, hccl::RankId to) const;
  // Over the mesh cable if there is one and it is up, otherwise through the switch.
  std::optional<PathInfo> Route(hccl::RankId from, hccl::RankId to, std::vector<sim::Hop>& hops) const;

 private:
  struct SwitchPort {
    NodeId node = kNoNode;
    CableId cable = 0;
  };

  void AddMesh(const ClusterSpec& cluster);
  void AddSwitches(const ClusterSpec& cluster, const SwitchWiring& wiring);
  const Port* MeshPort(hccl::RankId from, hccl::RankId to) const;
  bool ShareSwitch(hccl::RankId from, hccl::RankId to) const;

  CableGraph& graph_;
  Adjacency mesh_;
  PathInfo mesh_path_;
  std::vector<SwitchPort> switch_ports_;  // By rank.
  PathInfo switch_path_;
};

}  // namespace hcclsim
