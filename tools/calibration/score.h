#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "tools/calibration/measurement.h"

namespace hcclsim {

// Some of the measurements.
struct Slice {
  std::optional<hccl::Op> op;
  std::optional<uint32_t> ranks;
  hccl::Bytes least = 0;
  hccl::Bytes below = std::numeric_limits<hccl::Bytes>::max();
};

// Of |predicted / measured - 1|.
struct Score {
  size_t timings = 0;
  double median = 0;
  double p90 = 0;
};

// `predicted` has a time for each measurement.
Score ScoreOf(const std::vector<Measurement>& measurements, const std::vector<double>& predicted,
              const Slice& slice = {});

}  // namespace hcclsim
