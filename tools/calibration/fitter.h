#pragma once

#include <vector>

#include "tools/calibration/predictor.h"
#include "tools/calibration/surrogate.h"

namespace hcclsim {

inline constexpr size_t kMaxFitted = 30;
// From here up the links set the time, and the measurements scatter least.
inline constexpr hccl::Bytes kLargeMessage = 16 * hccl::kMiB;

struct Fit {
  Costs costs;
  Selection used;    // Those that may change, and that some measurement depends on.
  Selection fitted;  // Those of them that the measurements determine. The others keep their starts.
};

// Fits costs to any subset of a predictor's measurements, always from the tunables' starts.
class Fitter {
 public:
  // Only `free` may change. `start_times` are the full predictions at the starts.
  Fitter(const Predictor& predictor, const std::vector<Tunable>& tunables, Selection free,
         const std::vector<double>& start_times);

  // `subset` has indices of measurements.
  Fit FitTo(const std::vector<size_t>& subset) const;

 private:
  class Descent;

  const Predictor& predictor_;
  Selection free_;
  Surrogate start_;
};

}  // namespace hcclsim
