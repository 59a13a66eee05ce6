#pragma once

#include "tools/cli/command.h"
#include "tools/scenario/scenario.h"

namespace hcclsim {

// The cluster that the flags of `perf` and the shell's HCCL variables describe, with one step: the op, at a
// size that is yet to be set. Throws InputError.
Scenario ReadPerfScenario(const Arguments& arguments);

}  // namespace hcclsim
