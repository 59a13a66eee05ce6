#pragma once

#include <memory>

#include "models/cluster/cluster_spec.h"
#include "models/topology/cable_graph.h"
#include "models/topology/router.h"

namespace hcclsim {

// Adds a torus, a dragonfly or a platform file to `graph`, as SimGrid builds it, and returns its router. Each
// host of the zone is a rank or, if they are too few for that, a whole server. Throws SpecError.
std::unique_ptr<Router> AddZone(const ClusterSpec& cluster, CableGraph& graph);

}  // namespace hcclsim
