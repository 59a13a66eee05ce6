#pragma once

#include "tools/cli/command.h"

namespace hcclsim {

// `check --all`: each algorithm, for every op that it runs, at each rank count.
ExitStatus CheckAll(const Arguments& arguments);

}  // namespace hcclsim
