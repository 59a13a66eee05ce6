#pragma once

#include <span>

#include "models/topology/cable_graph.h"
#include "tools/report/html/json_text.h"

namespace hcclsim {

// The cluster as tiers of at most 64 boxes, each a run of nodes, and a bundle for the cables between two
// boxes. `use` is the share of each link's capacity that was used, by sim::LinkId, or empty.
JsonText TopologyMap(const CableGraph& graph, std::span<const double> use);

}  // namespace hcclsim
