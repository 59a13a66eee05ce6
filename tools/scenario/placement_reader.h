#pragma once

#include <string>
#include <vector>

#include "models/cluster/cluster_spec.h"
#include "tools/scenario/field.h"

namespace hcclsim {

// Places the ranks of a cluster that has its chip, from the document's server counts or its rank table.
void ReadPlacements(const Field& document, ClusterSpec& cluster, std::vector<std::string>& warnings);

}  // namespace hcclsim
