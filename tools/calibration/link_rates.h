#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/calibration/evidence.h"

namespace hcclsim {

// The costs (see tunable.h) that a profiler's transfers give, by their keys in the profile. Adds a note for
// transfers over a link that the chip does not have.
std::map<std::string, double> CostsFromTransfers(const std::vector<Transfers>& transfers,
                                                 const ChipProfile& chip, std::vector<std::string>& notes);

}  // namespace hcclsim
