#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "hccl_core/types/alignment.h"

namespace hccl {

// Bytes [begin, end) of the vector that a round works on.
struct Range {
  Bytes begin = 0;
  Bytes end = 0;

  Bytes size() const { return end - begin; }
};

// A range cut into slices.
class Partition {
 public:
  Partition() = default;

  // HCCL's slicing: equal sizes rounded up to the alignment, so the last slices may be short or empty.
  static Partition Aligned(Range range, int count, Bytes alignment = kSliceAlignment) {
    return Partition(range, count, AlignUp(DivideUp(range.size(), static_cast<Bytes>(count)), alignment),
                     nullptr);
  }
  static Partition Equal(Bytes slice_size, int count) {
    return Partition({0, slice_size * static_cast<Bytes>(count)}, count, slice_size, nullptr);
  }
  // `bounds` holds where each slice starts, and then the end. It must outlive the partition.
  static Partition At(std::span<const Bytes> bounds) {
    return Partition({bounds.front(), bounds.back()}, static_cast<int>(bounds.size() - 1), 1, bounds.data());
  }

  int count() const { return count_; }
  Range whole() const { return range_; }
  Bytes Start(int slice) const {
    const Bytes distance = static_cast<Bytes>(slice) * stride_;
    return bounds_ != nullptr ? bounds_[distance] : std::min(range_.begin + distance, range_.end);
  }
  Range Slice(int first, int slices = 1) const { return {Start(first), Start(first + slices)}; }
  // The slice that holds this byte.
  int SliceAt(Bytes offset) const {
    if (bounds_ == nullptr) return static_cast<int>((offset - range_.begin) / stride_);
    return static_cast<int>(std::upper_bound(bounds_, bounds_ + count_, offset) - bounds_) - 1;
  }

  // Slices [first, first + groups x group_size), joined into `groups`. SliceAt() does not serve the result.
  Partition Grouped(int first, int groups, int group_size) const {
    return Partition(Slice(first, groups * group_size), groups, stride_ * static_cast<Bytes>(group_size),
                     bounds_ != nullptr ? bounds_ + first : nullptr);
  }

 private:
  Partition(Range range, int count, Bytes stride, const Bytes* bounds)
      : range_(range), stride_(stride), bounds_(bounds), count_(count) {}

  Range range_;
  Bytes stride_ = 0;  // In bytes, or in entries of `bounds_`.
  const Bytes* bounds_ = nullptr;
  int count_ = 0;
};

}  // namespace hccl
