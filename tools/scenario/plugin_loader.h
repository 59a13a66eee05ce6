#pragma once

#include <string>

#include "hccl_core/algorithms/catalog.h"

namespace hcclsim {

// Adds a plug-in's algorithms to `catalog`, and never unloads it. The program must export hccl_core, as those
// that link hcclsim::plugin_host do. Throws InputError.
void LoadPlugin(const std::string& path, hccl::Catalog& catalog);

}  // namespace hcclsim
