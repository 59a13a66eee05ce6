#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "tools/analyze/why.h"
#include "tools/workload/result.h"

namespace hcclsim {

// `ops` are the result's, which name the steps.
void WriteWhyText(std::ostream& out, const Why& why, const std::vector<OpResult>& ops);
// One object.
std::string WhyJson(const Why& why);

}  // namespace hcclsim
