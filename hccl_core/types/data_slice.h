#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "hccl_core/types/ids.h"

namespace hccl {

enum class BufferType : uint8_t { INPUT, OUTPUT, SCRATCH };

constexpr std::string_view Name(BufferType type) {
  return std::array{"input", "output", "scratch"}[static_cast<size_t>(type)];
}

// Bytes of one of a rank's three buffers.
class DataSlice {
 public:
  constexpr DataSlice(BufferType type, Bytes offset, Bytes size)
      : type_(type), offset_(offset), size_(size) {}

  constexpr BufferType GetType() const { return type_; }
  constexpr Bytes GetOffset() const { return offset_; }
  constexpr Bytes GetSize() const { return size_; }

  bool operator==(const DataSlice&) const = default;

 private:
  BufferType type_;
  Bytes offset_;
  Bytes size_;
};

// Bytes at a device address.
class DataBuffer {
 public:
  constexpr DataBuffer() = default;
  constexpr DataBuffer(Address address, Bytes size) : address_(address), size_(size) {}

  constexpr Address GetAddr() const { return address_; }
  constexpr Bytes GetSize() const { return size_; }

  constexpr bool Contains(DataBuffer part) const {
    const Bytes offset = part.address_ - address_;
    return part.address_ >= address_ && offset <= size_ && part.size_ <= size_ - offset;
  }
  bool operator==(const DataBuffer&) const = default;

 private:
  Address address_ = 0;
  Bytes size_ = 0;
};

// The buffers that slices refer to. One that is not allocated has the address 0.
struct BufferSet {
  DataBuffer input;
  DataBuffer output;
  DataBuffer scratch;

  // Throws NullPtrException for a buffer that is not allocated, InvalidParamsException for a slice outside
  // it.
  Address AddressOf(const DataSlice& slice) const;
};

}  // namespace hccl
