#pragma once

#include <string>

#include "tools/scenario/field.h"

namespace hcclsim::msccl {

// A scenario that calls an MSCCL file once in each style that it declares, on the ideal chip with a server
// for each gpu. Throws InputError.
Field ScenarioFor(const std::string& path);

}  // namespace hcclsim::msccl
