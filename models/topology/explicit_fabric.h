#pragma once

#include "models/cluster/cluster_spec.h"
#include "models/topology/cable_graph.h"

namespace hcclsim {

// Adds the fabric's `links` to `graph`. Throws SpecError.
void AddExplicitGraph(const ClusterSpec& cluster, CableGraph& graph);

}  // namespace hcclsim
