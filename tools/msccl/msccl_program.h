#pragma once

#include <string>

#include "hccl_core/algorithms/program.h"
#include "tools/msccl/msccl_file.h"

namespace hcclsim::msccl {

// A connected file as instructions. A `custom` one runs as an all_reduce or all_to_all that promises no
// result.
hccl::Program ProgramOf(File file, std::string name);

}  // namespace hcclsim::msccl
