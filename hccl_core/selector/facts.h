#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "hccl_core/collective/call.h"
#include "hccl_core/config/settings.h"

namespace hccl {

class Communicator;

// What the selection rules may ask about a call.
struct Facts {
  Op op = Op::kAllReduce;
  // Count x element size, as HCCL has it: the vector, one rank's block, or the largest of several.
  double size = 0;
  double size_at_last_level = 0;
  double ranks = 0;
  double module_size = 0;
  double modules = 0;
  double servers = 0;
  double superpods = 0;
  double common_module_size = 0;
  double ahc_slices = 0;
  double staging_size = 0;
  bool equal_modules = true;
  bool equal_superpods = true;
  bool whole_packages = true;
  bool uses_roce = false;
  // True too for ops that reduce nothing.
  bool reduces_inline = true;
  Reduction reduction;
  bool wants_aiv = false;
  bool wants_host = false;
  bool pipelined = false;
  Determinism determinism = Determinism::kOff;
  LevelChoices asked = {};
};

Facts GatherFacts(const Call& call, const Communicator& communicator);

enum class Unit : uint8_t { kNumber, kBytes, kYesNo };

struct Quantity {
  std::string_view name;
  Unit unit;
  double (*of)(const Facts& facts);
};

enum class Comparison : uint8_t { kEqual, kBelow, kAtMost, kAtLeast, kAbove };

// Written as `kSize <= 256 * kKiB`, `kUsesRoce` or `!kUsesRoce`.
struct Condition {
  constexpr Condition(const Quantity& flag) : Condition(flag, Comparison::kEqual, 1) {}
  constexpr Condition(const Quantity& what, Comparison how, uint64_t limit)
      : quantity(&what), comparison(how), bound(static_cast<double>(limit)) {}

  bool Holds(const Facts& facts) const;
  // With the value that it was tested on, as in "size 64 KiB <= 256 KiB".
  std::string Describe(const Facts& facts) const;

  const Quantity* quantity;
  Comparison comparison;
  double bound;
};

constexpr Condition operator==(const Quantity& what, uint64_t bound) {
  return {what, Comparison::kEqual, bound};
}
constexpr Condition operator<(const Quantity& what, uint64_t bound) {
  return {what, Comparison::kBelow, bound};
}
constexpr Condition operator<=(const Quantity& what, uint64_t bound) {
  return {what, Comparison::kAtMost, bound};
}
constexpr Condition operator>=(const Quantity& what, uint64_t bound) {
  return {what, Comparison::kAtLeast, bound};
}
constexpr Condition operator>(const Quantity& what, uint64_t bound) {
  return {what, Comparison::kAbove, bound};
}
constexpr Condition operator!(const Quantity& flag) { return flag == 0; }

}  // namespace hccl
