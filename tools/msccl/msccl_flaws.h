#pragma once

#include <vector>

#include "hccl_core/algorithms/program.h"
#include "tools/msccl/msccl_file.h"

namespace hcclsim::msccl {

// Blocks that never finish, and messages that are not received as they are sent. No send waits for its
// receive, so neither depends on timing.
std::vector<hccl::Flaw> FindFlaws(const File& file);

}  // namespace hcclsim::msccl
