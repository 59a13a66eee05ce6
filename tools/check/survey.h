#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hccl_core/collective/call.h"
#include "models/outcome.h"
#include "tools/scenario/scenario.h"

namespace hcclsim {

struct SurveyTrial {
  uint64_t calls = 0;
  uint64_t tasks = 0;
  uint64_t transfers = 0;
  bool is_reproducible = true;
  std::string refusal;  // Why nothing ran.
  std::vector<Failure> failures;
};

// How many devices each server has when `ranks` are tried on `chip`: equal servers if that can be, or else
// full ones and a last one with the rest.
std::vector<uint32_t> ServersFor(hccl::RankId ranks, const ChipProfile& chip);

// Proves calls of awkward sizes, one after another on all ranks of the scenario's cluster. `model` gives
// their algorithm and their op, which is neither send nor recv.
SurveyTrial ProveAwkwardCalls(const Scenario& scenario, const hccl::Call& model);

}  // namespace hcclsim
