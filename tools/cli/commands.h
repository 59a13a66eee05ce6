#pragma once

#include <vector>

#include "tools/cli/command.h"

namespace hcclsim {

// Each is defined in a file of its own, such as run_command.cc.

// In the order of the help.
inline std::vector<Command> AllCommands() { return {}; }

}  // namespace hcclsim
