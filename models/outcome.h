#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hccl_core/types/ids.h"
#include "sim/units.h"

namespace hcclsim {

enum class FailureKind : uint8_t {
  kDeadlock,
  kTimeout,
  kMismatch,
  kRace,
  kWrongResult,
  kOutOfBounds,
  kLostNotify,
  kUnreachable,
  kOutOfMemory,
  kExpectation,
};

// Indexed by FailureKind.
inline constexpr std::array<std::string_view, 10> kFailureKindNames = {
    "deadlock",      "timeout",     "mismatch",    "race",          "wrong_result",
    "out_of_bounds", "lost_notify", "unreachable", "out_of_memory", "expectation"};

struct Failure {
  FailureKind kind = FailureKind::kDeadlock;
  std::string code;  // HCCL's EI code, or empty.
  std::string message;
  std::vector<hccl::RankId> ranks;  // Cluster ranks, ascending.
};

// The number under which the ranks' calls of one workload step are timed together.
using Label = uint32_t;

// From the first rank starting a labelled call to the last rank finishing it.
struct Span {
  Duration start = Duration::Never();
  Duration end;
  std::string algorithm;
  std::string reason;  // Why that algorithm ran.
};

// With failures, the times mean nothing.
struct Outcome {
  Duration time;
  uint64_t transfers = 0;  // Payload moves between devices.
  uint64_t tasks = 0;
  uint64_t digest = 0;
  std::vector<Span> spans;  // Indexed by Label.
  std::vector<Failure> failures;
};

}  // namespace hcclsim
