#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "tools/calibration/measurement.h"
#include "tools/calibration/tunable.h"
#include "tools/scenario/scenario.h"

namespace hcclsim {

// How many calls a prediction simulates. kFull is what `perf` does by default.
enum class Effort : uint8_t { kLeast, kFull };

struct Query {
  size_t measurement = 0;
  Effort effort = Effort::kFull;
  Costs costs;
};

// Runs `perf` for measurements, on variants of one chip, in worker processes.
class Predictor {
 public:
  // `chip` is as a scenario names it. Throws InputError for conditions that the chip cannot have.
  Predictor(const Field& chip, std::vector<Measurement> measurements, uint32_t workers);

  const std::vector<Measurement>& measurements() const { return measurements_; }

  // Microseconds a call, for each query. Throws InputError for a call that cannot run.
  std::vector<double> Predict(const std::vector<Query>& queries) const;
  // For each measurement.
  std::vector<double> PredictAll(const Costs& costs, Effort effort = Effort::kFull) const;

 private:
  double Simulate(const Query& query) const;

  std::vector<Measurement> measurements_;
  uint32_t workers_;
  std::map<Conditions, Scenario> scenarios_;
};

}  // namespace hcclsim
