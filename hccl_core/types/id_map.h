#pragma once

#include <tsl/robin_map.h>

#include <cstddef>
#include <cstdint>

namespace hccl {

// Peers are often a power of two apart, which the identity hash would send to one bucket.
struct IdHash {
  size_t operator()(uint64_t key) const { return ((key ^ (key >> 32U)) * 0x9E3779B97F4A7C15U) >> 32U; }
};

// For look-ups only: its order must never reach a result.
template <typename Key, typename Value>
using IdMap = tsl::robin_map<Key, Value, IdHash>;

}  // namespace hccl
