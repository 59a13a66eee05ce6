#pragma once

#include <iosfwd>
#include <string>

#include "tools/report/format.h"
#include "tools/study/sweep_result.h"

namespace hcclsim {

// The table and the CSV have a line for each row or, with `each_seed`, each point. The JSON has both.
void WriteSweep(std::ostream& out, const SweepResult& sweep, Format format, bool each_seed);

// One for each chip that ran.
std::string TrustLines(const SweepResult& sweep);

// "servers=4, seed=2"
std::string DescribePoint(const SweepResult& sweep, const SweepPoint& point);

}  // namespace hcclsim
