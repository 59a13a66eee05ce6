#pragma once

#include "hccl_core/types/ids.h"

namespace hccl {

// HCCL cuts data at multiples of this.
inline constexpr Bytes kSliceAlignment = 128;

constexpr Bytes DivideUp(Bytes size, Bytes parts) { return (size + parts - 1) / parts; }
constexpr Bytes AlignUp(Bytes size, Bytes alignment = kSliceAlignment) {
  return DivideUp(size, alignment) * alignment;
}
constexpr Bytes AlignDown(Bytes size, Bytes alignment = kSliceAlignment) {
  return size / alignment * alignment;
}

}  // namespace hccl
