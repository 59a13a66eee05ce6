#pragma once

#include "models/cluster/cluster_spec.h"
#include "models/topology/cable_graph.h"

namespace hcclsim {

// Each adds the switches and cables of one kind of fabric to `graph`, and throws SpecError.
void AddSingleSwitch(const ClusterSpec& cluster, CableGraph& graph);
void AddLeafSpine(const ClusterSpec& cluster, CableGraph& graph);
void AddRails(const ClusterSpec& cluster, CableGraph& graph);
void AddFatTree(const ClusterSpec& cluster, CableGraph& graph);

}  // namespace hcclsim
