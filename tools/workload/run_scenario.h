#pragma once

#include <iosfwd>
#include <vector>

#include "models/observer.h"
#include "models/simulation.h"
#include "tools/scenario/scenario.h"
#include "tools/workload/result.h"

namespace hcclsim {

struct RunOptions {
  SimulationOptions simulation;
  bool data = false;              // Move real bytes, and verify every output.
  bool prove = false;             // Prove the run right under every schedule.
  std::ostream* trace = nullptr;  // Receives a trace that Perfetto opens.
  bool why = false;               // Fill in Result::why.
};

// Simulates the workload and holds it to its expectation. A job that fails is a Result with errors. Throws an
// InputError, with the place in the scenario, for what HCCL or the simulator refuses to run.
Result RunScenario(const Scenario& scenario, const RunOptions& options = {},
                   const std::vector<Observer*>& observers = {});

// Bus bandwidth over algorithm bandwidth, as nccl-tests defines it.
double BusFactor(hccl::Op op, size_t ranks);

}  // namespace hcclsim
