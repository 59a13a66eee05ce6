#include "tools/check/rank_multisets.h"

#include <algorithm>
#include <bit>

namespace hcclsim {
namespace {

using hccl::RankId;

// A leaf is this bit and a count, which stops growing at kMostCount.
constexpr MultisetId kLeaf = 1U << 31U;
constexpr uint32_t kMostCount = 1U << 30U;

uint64_t KeyOf(uint32_t high, uint32_t low) { return (uint64_t{high} << 32U) | low; }

}  // namespace

MultisetId RankMultisets::Join(MultisetId low, MultisetId high) {
  MultisetId& set = joined_[KeyOf(high, low)];
  if (set == 0) set = halves_.Add({low, high});
  return set;
}

MultisetId RankMultisets::Only(RankId rank, RankId size) {
  MultisetId& set = singles_[KeyOf(size, rank)];
  if (set != 0) return set;
  set = kLeaf | 1U;
  for (RankId bit = 1; bit < size; bit *= 2) set = (rank & bit) != 0 ? Join(0, set) : Join(set, 0);
  return set;
}

MultisetId RankMultisets::All(RankId size) {
  MultisetId full = kLeaf | 1U;
  MultisetId with_last = full;
  for (RankId bit = 1; bit < size; bit *= 2) {
    with_last = ((size - 1) & bit) != 0 ? Join(full, with_last) : Join(with_last, 0);
    full = Join(full, full);
  }
  return with_last;
}

// NOLINTNEXTLINE(misc-no-recursion): a trie is at most 16 deep.
MultisetId RankMultisets::Sum(MultisetId left, MultisetId right) {
  if (left == 0 || right == 0) return left | right;
  if (left >= kLeaf) return kLeaf | std::min((left - kLeaf) + (right - kLeaf), kMostCount);
  const auto [left_low, left_high] = halves_[left];
  const auto [right_low, right_high] = halves_[right];
  // Only a sum that descends on both sides can take more steps than the trie is deep.
  const bool forks = left_low != 0 && left_high != 0 && right_low != 0 && right_high != 0;
  const uint64_t key = KeyOf(std::max(left, right), std::min(left, right));
  if (forks) {
    if (const auto known = sums_.find(key); known != sums_.end()) return known->second;
  }
  const MultisetId low = Sum(left_low, right_low);
  const MultisetId sum = Join(low, Sum(left_high, right_high));
  if (forks) sums_.emplace(key, sum);
  return sum;
}

std::vector<uint32_t> RankMultisets::Counts(MultisetId set, RankId size) const {
  std::vector<uint32_t> counts(size);
  for (RankId rank = 0; rank < size; ++rank) {
    MultisetId node = set;
    for (RankId bit = std::bit_ceil(size) / 2; bit > 0; bit /= 2)
      node = (rank & bit) != 0 ? halves_[node].second : halves_[node].first;
    counts[rank] = node & ~kLeaf;
  }
  return counts;
}

}  // namespace hcclsim
