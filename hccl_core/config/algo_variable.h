#pragma once

#include <array>

#include "hccl_core/config/environment.h"
#include "hccl_core/config/settings.h"

namespace hccl {

// Reads HCCL_ALGO, in its global or its per-op form. The result is indexed by Op. Throws EnvironmentError.
std::array<LevelChoices, kOpNames.size()> ParseAlgoVariable(const EnvironmentVariable& variable,
                                                            DevType chip);

}  // namespace hccl
