#pragma once

#include <cstdint>
#include <initializer_list>

namespace hccl {

// A set of the values of an enumeration that has at most 32.
template <typename Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> values) {
    for (const Enum value : values) bits_ |= 1U << static_cast<uint32_t>(value);
  }

  constexpr bool Contains(Enum value) const { return ((bits_ >> static_cast<uint32_t>(value)) & 1U) != 0; }
  constexpr EnumSet operator|(EnumSet other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  uint32_t bits_ = 0;
};

}  // namespace hccl
