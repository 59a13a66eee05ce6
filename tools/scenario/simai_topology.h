#pragma once

#include <string>

#include "models/cluster/fabric_spec.h"

namespace hcclsim {

// Sets the graph of `fabric` from a SimAI topology file. GPU n becomes `rank`n and switch n `switch`n; the
// NVSwitch links become the `server_link`. Throws InputError.
void ReadSimAiTopology(const std::string& path, FabricSpec& fabric);

}  // namespace hcclsim
