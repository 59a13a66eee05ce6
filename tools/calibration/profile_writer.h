#pragma once

#include <iosfwd>

#include "tools/scenario/chip_record.h"

namespace hcclsim {

// A whole profile that needs no base, with each number's meaning and source.
void WriteProfile(std::ostream& out, ChipProfile chip, const ChipRecord& record);

}  // namespace hcclsim
