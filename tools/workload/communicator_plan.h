#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/scenario/scenario.h"

namespace hcclsim {

// The calls of one communicator must not overlap on a rank, yet steps of one group on different streams may.
// So a group gets a communicator for each combination of streams on which its calls meet. Which calls meet
// follows from program order alone, so that mistaken calls still meet, and are diagnosed.
class CommunicatorPlan {
 public:
  struct Communicator {
    size_t group = 0;
    std::string name;
  };

  // Throws InputError.
  explicit CommunicatorPlan(const Scenario& scenario);

  const std::vector<Communicator>& communicators() const { return communicators_; }
  // An index in communicators(). A step's calls are counted repeat by repeat, and caller by caller.
  uint32_t CommunicatorOf(size_t step, size_t call) const {
    const std::vector<uint32_t>& choices = by_step_[step];
    return choices[choices.size() == 1 ? 0 : call];
  }

 private:
  void SplitByStreams(const Scenario& scenario, size_t group, const std::vector<size_t>& steps);

  std::vector<Communicator> communicators_;
  std::vector<std::vector<uint32_t>> by_step_;
};

}  // namespace hcclsim
