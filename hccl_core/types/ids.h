#pragma once

#include <cstdint>

namespace hccl {

using RankId = uint32_t;
using Bytes = uint64_t;
// An address in one device's memory.
using Address = uint64_t;
// The number of a task queue within one call; 0 is the master.
using QueueId = uint32_t;
using NotifyId = uint32_t;
// One rank's end of a path to a peer: a mapping of the peer's memory, or a queue pair.
using ConnectionId = uint32_t;

inline constexpr RankId kInvalidRank = 0xFFFFFFFF;
inline constexpr RankId kMaxRanks = 65536;

inline constexpr Bytes kKiB = Bytes{1} << 10U;
inline constexpr Bytes kMiB = Bytes{1} << 20U;
inline constexpr Bytes kGiB = Bytes{1} << 30U;
// The largest user buffer of one call, and the largest staging buffer.
inline constexpr Bytes kMaxBufferBytes = Bytes{1} << 46U;

}  // namespace hccl

// Upstream spells the namespace of its instruction set with a capital.
namespace Hccl = hccl;  // NOLINT(misc-unused-alias-decls)
