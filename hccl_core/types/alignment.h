#pragma once

#include "hccl_core/types/ids.h"

namespace hccl {

// HCCL cuts data at multiples of this.
inline constexpr Bytes kSliceAlignment = 128;
// And at multiples of this where SDMA's speed depends on it.
inline constexpr Bytes kTunedAlignment = 16 * kKiB;

constexpr Bytes DivideUp(Bytes size, Bytes parts) { return (size + parts - 1) / parts; }
constexpr Bytes AlignUp(Bytes size, Bytes alignment = kSliceAlignment) {
  return DivideUp(size, alignment) * alignment;
}
constexpr Bytes AlignDown(Bytes size, Bytes alignment = kSliceAlignment) {
  return size / alignment * alignment;
}

// The size of each of `count` slots in `room` bytes, as well aligned as it can be.
constexpr Bytes SlotSize(Bytes room, Bytes count) {
  return AlignDown(room / count, room / count >= kTunedAlignment ? kTunedAlignment : kSliceAlignment);
}

}  // namespace hccl
