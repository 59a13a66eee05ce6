#pragma once

#include "models/cluster/cluster_spec.h"
#include "tools/scenario/field.h"

namespace hcclsim {

// One entry of `faults`, for a cluster whose ranks are placed. Links and switches are looked up later.
FaultSpec ReadFault(const Field& field, const ClusterSpec& cluster);

}  // namespace hcclsim
