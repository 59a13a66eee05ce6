#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hccl_core/types/ids.h"
#include "models/outcome.h"
#include "sim/units.h"
#include "tools/check/rounding.h"
#include "tools/workload/trust.h"

namespace hcclsim {

struct Why;

constexpr std::string_view Name(FailureKind kind) { return kFailureKindNames[static_cast<size_t>(kind)]; }

// "timeout (EI0002)"
inline std::string Title(const Failure& failure) {
  return std::string(Name(failure.kind)) + (failure.code.empty() ? "" : " (" + failure.code + ")");
}

// What became of one step of the workload.
struct OpResult {
  std::string op;
  std::string name;
  std::string group;
  uint32_t repeat = 1;
  hccl::Bytes bytes = 0;  // Of one repeat.
  std::string algorithm;
  std::string reason;
  // From the first rank's start to the last rank's end, over all repeats. Unset if the job failed.
  std::optional<Duration> start;
  std::optional<Duration> time;
  // Zero if nothing moved, or in no time.
  Bandwidth algorithm_bandwidth;
  Bandwidth bus_bandwidth;
  std::string check;  // hccl_test's check_result; empty except from `perf`.
  // From a proof that holds: empty, or two reductions whose order changes the bits of the result.
  std::optional<std::string> unordered_reductions;
  std::optional<RoundingReport> rounding;  // From real data, for a reduction of floats.
};

struct Result {
  std::string name;
  std::string chip;
  hccl::RankId ranks = 0;
  std::optional<Duration> time;  // Unset if the job failed.
  uint64_t transfers = 0;
  uint64_t tasks = 0;
  uint64_t digest = 0;
  std::vector<OpResult> ops;  // One for each step.
  std::vector<std::string> variables_without_effect;
  std::vector<Failure> errors;   // The job's own, then a missed expectation.
  std::optional<bool> proved;    // Unset if no proof was asked for.
  bool promises_results = true;  // Every algorithm says what it computes.
  bool is_survey = false;        // From `check --all`: an op stands for all calls of one algorithm.
  bool has_expectation = false;
  // The expectation was met or, without one, the job succeeded.
  bool passed = false;
  std::shared_ptr<const Why> why;  // If it was asked for, and the job finished.
  Trust trust;
};

}  // namespace hcclsim
