#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "hccl_core/collective/call.h"

// hccl_test's rules for the sizes of a sweep. A size is one rank's larger buffer.
namespace hcclsim {

inline constexpr size_t kMaxPerfSizes = 10'000;

struct SizeRange {
  hccl::Bytes min = 0;
  hccl::Bytes max = 0;
  std::optional<hccl::Bytes> step;  // Unset: a tenth of the range.
  std::optional<double> factor;     // Stands instead of `step`.
};

// Fills in the step. For an op that gives each rank a block, the ends and the step become multiples of
// `ranks`.
SizeRange Aligned(SizeRange range, hccl::Op op, hccl::RankId ranks);
// Of an aligned range. Throws InputError past kMaxPerfSizes.
std::vector<hccl::Bytes> SizesOf(const SizeRange& range);
// `call` with the counts that hccl_test passes for `size`.
hccl::Call Resized(hccl::Call call, hccl::Bytes size, hccl::RankId ranks);

}  // namespace hcclsim
