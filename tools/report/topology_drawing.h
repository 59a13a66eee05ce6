#pragma once

#include <iosfwd>

#include "models/cluster/cluster_spec.h"
#include "models/topology/cable_graph.h"

namespace hcclsim {

// A Graphviz graph with a box around each server of several ranks. Throws InputError for a platform file.
void WriteTopologyDrawing(std::ostream& out, const ClusterSpec& cluster, const CableGraph& graph);

}  // namespace hcclsim
