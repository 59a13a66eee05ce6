#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hccl_core/collective/call.h"
#include "models/cluster/chip_profile.h"
#include "tools/scenario/field.h"

namespace hcclsim {

// Both ends included; empty at first.
struct Extent {
  uint64_t least = std::numeric_limits<uint64_t>::max();
  uint64_t most = 0;

  void Include(uint64_t value) { *this = {std::min(least, value), std::max(most, value)}; }
};

// What a profile was fitted to.
struct MeasuredRegime {
  std::string source;
  uint64_t timings = 0;
  double median_error = 0;
  Extent ranks;
  Extent servers;
  Extent bytes;
  std::set<hccl::Op> ops;
  std::set<hccl::Expansion> expansions;  // As HCCL_OP_EXPANSION_MODE or the chip's default asked.
  bool host_time = false;                // Some timings include it.
};

// What a profile says beside the values that a simulation needs.
struct ChipRecord {
  std::vector<std::string> aliases;
  std::string description;
  std::string note;                            // Goes with every result.
  std::map<std::string, std::string> sources;  // By the key of a value.
  std::optional<MeasuredRegime> measured;
  std::vector<std::string> overridden;  // The keys whose values are not those that were measured.
};

// `chip` is as for ReadChip. Throws InputError.
ChipRecord ReadChipRecord(const Field& chip);

// Each value of `chip` as a profile writes it, by its key.
std::map<std::string, std::string> ValueTextsOf(ChipProfile chip);

}  // namespace hcclsim
