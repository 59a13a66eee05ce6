#pragma once

#include <cstdint>
#include <memory>

#include "models/cluster/fabric_spec.h"
#include "models/topology/cable_graph.h"
#include "models/topology/router.h"
#include "models/topology/switch_graph.h"

namespace hcclsim {

// Routes over the paths with the fewest cables that are up. Devices forward only if no one network of
// switches reaches them all. `graph` must outlive the router.
std::unique_ptr<Router> MakeShortestPathRouter(const CableGraph& graph, SwitchGraph switches, Routing routing,
                                               uint64_t seed);

}  // namespace hcclsim
