#include "hccl_core/types/data_slice.h"

#include <fmt/core.h>

#include <array>

#include "hccl_core/types/errors.h"

namespace hccl {

Address BufferSet::AddressOf(const DataSlice& slice) const {
  const auto type = static_cast<size_t>(slice.GetType());
  const DataBuffer buffer = std::array{input, output, scratch}[type];
  if (buffer.GetAddr() == 0) {
    throw BadAccess<NullPtrException>(
        fmt::format("the {} buffer is not allocated, or not shared with peers", Name(slice.GetType())));
  }
  if (slice.GetOffset() > buffer.GetSize() || slice.GetSize() > buffer.GetSize() - slice.GetOffset()) {
    throw BadAccess<InvalidParamsException>(
        fmt::format("{} bytes at offset {} lie outside the {} buffer of {} bytes", slice.GetSize(),
                    slice.GetOffset(), Name(slice.GetType()), buffer.GetSize()));
  }
  return buffer.GetAddr() + slice.GetOffset();
}

}  // namespace hccl
