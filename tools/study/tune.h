#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/study/knobs.h"
#include "tools/study/sweep_result.h"

namespace hcclsim {

struct TuneOptions {
  unsigned workers = 1;
  uint32_t seeds = 8;  // For the search, if the seed matters. Twice as many others check what it finds.
  hccl::Bytes max_memory = 4 * hccl::kGiB;
};

// One way to run the scenario, timed on the checking seeds.
struct TunedRun {
  TunedValues values;
  hccl::Bytes memory = 0;
  std::string algorithms;  // Those that ran.
  TimeSpread time;
};

// What a step's `algorithm:` can ask for, and HCCL's variables cannot.
struct FasterAlgorithm {
  std::string op;
  std::string algorithm;  // As a step names it.
  TimeSpread time;
};

struct Tuning {
  std::string name;
  std::vector<Failure> errors;  // Of the job under HCCL's defaults. With any, the rest is empty.
  Trust trust;
  TunedRun defaults;
  std::optional<TunedRun> as_written;  // If the scenario sets a tuned variable, and finishes.
  TunedRun best;
  std::vector<FasterAlgorithm> beyond_hccl;  // Each under the best values.
  size_t settings_tried = 0;
  size_t settings_failed = 0;  // HCCL refused them, or the job failed.
  bool exhaustive = false;
  size_t search_seeds = 1;
  size_t check_seeds = 0;  // Zero if the seed does not matter.
  std::vector<size_t> steps_with_own_algorithm;
};

// Finds the plainest values of kTunedVariables that are about as fast as any. Throws InputError.
Tuning Tune(const Scenario& scenario, const TuneOptions& options);

}  // namespace hcclsim
