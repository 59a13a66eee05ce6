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
  Fit FitTo(const std::vector<size_t>& subset);

 private:
  class Descent;

  void ChooseEfforts(const std::vector<double>& start_times);
  void FindFloors();
  // Fills in the slopes of the responses at `positions`, whose measurements are `subset` at those positions.
  void Linearize(Surrogate& surrogate, const std::vector<size_t>& subset,
                 const std::vector<size_t>& positions, const Selection& free);

  const Predictor& predictor_;
  Selection free_;
  Surrogate start_;
  // For each measurement: the least effort that gives its time, and whether each cost can change that time.
  std::vector<Effort> efforts_;
  std::vector<std::vector<bool>> depends_on_;
};

}  // namespace hcclsim
