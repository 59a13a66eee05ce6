#pragma once

#include <string>

#include "hccl_core/types/ids.h"

namespace hcclsim {

// The whole of a file or pipe, without a leading UTF-8 byte order mark. Throws InputError.
std::string ReadTextFile(const std::string& path, hccl::Bytes limit);

}  // namespace hcclsim
