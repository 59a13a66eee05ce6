#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "models/cluster/chip_profile.h"
#include "tools/scenario/field.h"

namespace hcclsim {

// A built-in chip's name or alias, a file, or a map of overrides on `base`. Throws InputError.
ChipProfile ReadChip(const Field& chip);
ChipProfile LoadChip(const std::string& name_or_file);
// The maps that make up `chip`: its deepest base first, and itself last.
std::vector<Field> LayersOf(const Field& chip);

// One value of a profile. A `double` is at most 1: an efficiency or, if it is 0 by default, an overhead.
struct ChipParameter {
  std::string key;  // Such as "nic.bandwidth".
  std::variant<Duration*, Bandwidth*, double*, uint32_t*, bool*, LinkType*> value;
  std::string_view meaning;
  bool required = false;
};

// Every value of `chip`, with those of the mesh and the switch if it has them.
std::vector<ChipParameter> ParametersOf(ChipProfile& chip);

}  // namespace hcclsim
