#pragma once

#include <vector>

#include "tools/cli/command.h"

namespace hcclsim {

// Runs the command that the line names, or prints the help or the version. Throws InputError for bad usage.
ExitStatus Dispatch(const std::vector<Command>& commands, int argc, const char* const* argv);

}  // namespace hcclsim
