#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "models/observer.h"
#include "models/outcome.h"

namespace hcclsim {

struct Proof {
  // The first of each kind in each step. With none, the run is right under every schedule.
  std::vector<Failure> failures;
  // The steps whose floating-point results depend on the schedule, each with two reductions that show it.
  std::map<Label, std::string> unordered_reductions;
};

// Proves a run right from its tasks, without data: the results, and that no schedule has a race, a lost
// notify, an access out of bounds or a deadlock. Pass it to Simulation::Observe() before the first Run(),
// which then throws sim::Unsupported past 2^28 recorded events.
class Prover final : public Observer {
 public:
  Prover();
  ~Prover() override;

  void OnCommunicator(const CommunicatorEvent& event) override;
  void OnCallStart(const CallEvent& event) override;
  void OnCallEnd(const CallEvent& event) override;
  void OnTask(const TaskEvent& event) override;

  // Call it once, after the run. If calls are left unfinished, it holds only for what did run.
  Proof Finish();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace hcclsim
