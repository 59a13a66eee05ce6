#pragma once

#include <memory>

#include "models/simulation.h"
#include "tools/analyze/why.h"
#include "tools/scenario/scenario.h"

namespace hcclsim {

// Watches a simulation of a scenario, in which each step's position is its Label, and says why it took its
// time.
class Attribution {
 public:
  // Both must outlive it, and the simulation must not have run yet.
  Attribution(const Scenario& scenario, Simulation& simulation);
  ~Attribution();

  // Requires an outcome without failures.
  Why Explain(const Outcome& outcome) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace hcclsim
