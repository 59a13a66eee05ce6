#pragma once

#include <vector>

#include "tools/cli/command.h"

namespace hcclsim {

// Each is defined in a file of its own, such as run_command.cc.
Command RunCommand();
Command PerfCommand();
Command CheckCommand();
Command TopoCommand();
Command SweepCommand();
Command TuneCommand();
Command TestCommand();
Command CalibrateCommand();

// In the order of the help.
inline std::vector<Command> AllCommands() {
  return {RunCommand(),   PerfCommand(), CheckCommand(), TopoCommand(),
          SweepCommand(), TuneCommand(), TestCommand(),  CalibrateCommand()};
}

}  // namespace hcclsim
