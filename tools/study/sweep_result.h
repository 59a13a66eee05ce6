#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "sim/units.h"
#include "tools/study/trial.h"

namespace hcclsim {

// One combination of the swept values.
struct SweepPoint {
  std::vector<std::string> values;  // One for each of SweepResult::keys, as YAML on one line.
  Trial trial;
};

// Percentiles are by nearest rank, so each is a time that a seed really gave.
struct TimeSpread {
  Duration mean;
  Duration min;
  Duration median;
  Duration p95;
  Duration max;
};

// The points that differ only in their seed: `seeds` of them, from `first`.
struct SweepRow {
  size_t first = 0;
  size_t seeds = 1;
  size_t failed = 0;
  std::optional<TimeSpread> time;  // Of the seeds that finished; unset if none did.
};

struct SweepResult {
  std::string name;
  std::vector<std::string> keys;   // The swept key paths.
  bool has_seeds = false;          // The last key is then `seed`.
  std::vector<SweepPoint> points;  // The last key varies fastest.
  std::vector<SweepRow> rows;
};

}  // namespace hcclsim
