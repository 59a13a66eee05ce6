#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "models/simulation.h"
#include "tools/scenario/scenario.h"
#include "tools/study/perf_sizes.h"
#include "tools/workload/result.h"

namespace hcclsim {

// hccl_test's verdicts, as OpResult::check holds them.
inline constexpr std::string_view kCheckPassed = "success";
inline constexpr std::string_view kCheckFailed = "failed";
inline constexpr std::string_view kNotChecked = "NULL";

struct PerfOptions {
  SizeRange sizes;  // Aligned.
  uint32_t iterations = 20;
  uint32_t warmup_iterations = 10;
  SimulationOptions simulation;
  bool check = false;
};

// A collective. Takes the name of hccl_test's program too, such as all_reduce_test.
hccl::Op ReadBenchmarkOp(const Field& field);

// `step` with the call that hccl_test makes for `size`.
Step AtSize(Step step, hccl::Bytes size);

// Times the call of the scenario's one step at each size, as hccl_test does. The result has one op for each
// size, which describes one iteration, and `on_size` hears of each as it is done. The sweep ends at a size
// whose job fails. Throws InputError.
Result RunPerf(const Scenario& scenario, const PerfOptions& options,
               const std::function<void(hccl::Bytes, const OpResult&)>& on_size);

}  // namespace hcclsim
