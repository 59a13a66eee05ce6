#pragma once

#include <iosfwd>

#include "tools/calibration/calibration.h"
#include "tools/report/format.h"

namespace hcclsim {

// A table has the errors and the numbers, CSV has each timing with its predictions, and JSON has all.
void WriteCalibration(std::ostream& out, const Calibration& calibration, Format format);

}  // namespace hcclsim
