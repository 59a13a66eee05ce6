#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "sim/message.h"
#include "tools/scenario/field.h"
#include "tools/workload/result.h"

namespace hcclsim {

struct RunOptions;

enum class TrialStatus : uint8_t {
  kRan,      // The job may still have failed.
  kRefused,  // `run` would exit with 2.
  kLost,     // Its process died, or never answered.
};

// A file that a simulation read, and a hash of what it held.
struct TrialInput {
  std::string path;
  uint64_t hash = 0;
};

// One simulation of a study, as it comes back from a worker process.
struct Trial {
  TrialStatus status = TrialStatus::kLost;
  std::string complaint;  // Why it did not run.
  Result result;
  uint64_t switches = 0;  // Of the fabric.
  uint64_t ports = 0;     // In use on those switches.
  std::vector<std::string> warnings;
  std::vector<TrialInput> inputs;

  bool Passed() const { return status == TrialStatus::kRan && result.passed; }
  // The complaint or the first error; empty if it passed.
  std::string Problem() const;
  // Each that ran, once.
  std::vector<std::string_view> Algorithms() const;
};

// What the scenario reader or the simulator refuses becomes a status, not an exception.
Trial RunTrial(const std::function<Field()>& document, const RunOptions& options);

// Calls `run` for each index in worker processes, and `done` here as each ends, under a progress bar.
void RunTrials(unsigned workers, size_t count, const std::function<Trial(size_t)>& run,
               const std::function<void(size_t, Trial)>& done);

sim::Message Pack(Trial trial);
Trial UnpackTrial(sim::Message message);

}  // namespace hcclsim
