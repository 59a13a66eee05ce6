#pragma once

#include <map>
#include <utility>
#include <vector>

#include "models/outcome.h"
#include "tools/analyze/legs.h"
#include "tools/scenario/scenario.h"

namespace hcclsim {

// A chain of legs, summed up.
struct PathSums {
  TimeSplit split;  // Without culprits and bound.
  // What each link's contention, each BlameId's fault and each late rank's waiting cost.
  std::map<std::pair<Share, uint32_t>, Duration> costs;
};

// For the step that `span` times, whose last call ended with `last`.
PathSums SumStep(const Legs& legs, LegId last, const Span& span);
// `path` receives the job's stretches.
PathSums SumJob(const Legs& legs, LegId last, const std::vector<Step>& steps, const std::vector<Span>& spans,
                std::vector<PathStretch>& path);

}  // namespace hcclsim
