#include "hccl_core/types/data_slice.h"

#include <fmt/core.h>

#include <array>
#include <string_view>

#include "hccl_core/types/errors.h"

namespace hccl {

Address BufferSet::AddressOf(const DataSlice& slice) const {
  static constexpr std::array<std::string_view, 3> kNames = {"input", "output", "scratch"};
  const auto type = static_cast<size_t>(slice.GetType());
  const DataBuffer buffer = std::array{input, output, scratch}[type];
  if (buffer.GetAddr() == 0) {
    throw NullPtrException(
        fmt::format("the {} buffer is not allocated, or not shared with peers", kNames[type]));
  }
  if (slice.GetOffset() > buffer.GetSize() || slice.GetSize() > buffer.GetSize() - slice.GetOffset()) {
    throw InvalidParamsException(fmt::format("{} bytes at offset {} lie outside the {} buffer of {} bytes",
                                             slice.GetSize(), slice.GetOffset(), kNames[type],
                                             buffer.GetSize()));
  }
  return buffer.GetAddr() + slice.GetOffset();
}

}  // namespace hccl
