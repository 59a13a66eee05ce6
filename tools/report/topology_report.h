#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "models/topology/topology.h"
#include "tools/report/format.h"

namespace hcclsim {

// The table and the JSON give the servers, the kinds of link and the bisection bandwidth; the CSV lists every
// link by the name that a fault uses. `server_ids` is empty unless a rank table gave them.
void WriteTopologyReport(std::ostream& out, const ClusterSpec& cluster,
                         const std::vector<std::string>& server_ids, Topology& topology, Format format);

}  // namespace hcclsim
