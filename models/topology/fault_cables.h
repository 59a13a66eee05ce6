#pragma once

#include <vector>

#include "models/cluster/cluster_spec.h"
#include "models/topology/link_names.h"

namespace hcclsim {

// The cables, ascending, that the cluster's fault number `index` acts on. Throws SpecError.
std::vector<CableId> FindFaultCables(const ClusterSpec& cluster, size_t index, const LinkNames& names);

}  // namespace hcclsim
