#pragma once

#include <cstdint>

#include "tools/scenario/scenario.h"

namespace hcclsim {

// Summed over all steps, their ranks and their repeats. Each message of a batch counts as a call.
inline constexpr uint64_t kMaxCalls = uint64_t{1} << 24U;
// The entries of all size lists and matrices.
inline constexpr uint64_t kMaxSizes = uint64_t{1} << 25U;
// Summed over all groups.
inline constexpr uint64_t kMaxGroupMembers = uint64_t{1} << 22U;
inline constexpr StreamId kMaxStreams = 256;

// Fills in the groups and steps of a scenario that has its document and cluster.
void ReadWorkload(Scenario& scenario);

}  // namespace hcclsim
