#pragma once

#include <string>
#include <string_view>

#include "tools/msccl/msccl_file.h"

namespace hcclsim::msccl {

// Whether the name of an algorithm, or of a file to check, stands for an MSCCL file.
bool IsFileName(std::string_view name);

// Gives a connected file. Throws InputError.
File Load(const std::string& path);

}  // namespace hcclsim::msccl
