#pragma once

#include <iosfwd>

#include "tools/report/format.h"
#include "tools/study/tune.h"

namespace hcclsim {

// In the table's form, all but the `export` lines is a comment, so a shell can read the whole.
void WriteTuning(std::ostream& out, const Tuning& tuning, Format format);

}  // namespace hcclsim
