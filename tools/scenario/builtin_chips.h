#pragma once

#include <span>
#include <string_view>

namespace hcclsim {

struct BuiltinChip {
  std::string_view name;
  std::string_view yaml;
};

// The files of scenarios/chips/, as they were at build time.
std::span<const BuiltinChip> BuiltinChips();

}  // namespace hcclsim
