#pragma once

#include "models/cluster/chip_profile.h"
#include "models/cluster/fabric_spec.h"
#include "tools/scenario/field.h"

namespace hcclsim {

// A scenario's `fabric:`, which is a map, a kind alone, or absent. Throws InputError.
FabricSpec ReadFabric(const Field& fabric, const ChipProfile& chip);

}  // namespace hcclsim
