#pragma once

#include <iosfwd>

#include "tools/calibration/calibration.h"

namespace hcclsim {

// An SVG of the final profile's error by size: a panel for each collective, and a line for each rank count.
// It shows no time, so it can be published where the measurements cannot. Needs at least one measurement.
void WriteErrorPlot(std::ostream& out, const Calibration& calibration);

}  // namespace hcclsim
