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

// One value of a profile. A `double` is an efficiency, above 0 and at most 1.
struct ChipParameter {
  std::string key;  // Such as "nic.bandwidth".
  std::variant<Duration*, Bandwidth*, double*, uint32_t*, bool*, LinkType*> value;
  bool required = false;
};

// Every value of `chip`, with those of the mesh and the switch if it has them.
std::vector<ChipParameter> ParametersOf(ChipProfile& chip);

}  // namespace hcclsim
