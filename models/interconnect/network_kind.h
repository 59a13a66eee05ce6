#pragma once

#include <cstdint>

namespace hcclsim {

// What shares the links out: our own max-min solver, or SimGrid's stock model as an independent check.
enum class NetworkKind : uint8_t { kFlow, kSimGrid };

}  // namespace hcclsim
