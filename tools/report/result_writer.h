#pragma once

#include <iosfwd>

#include "tools/report/format.h"
#include "tools/workload/result.h"

namespace hcclsim {

// `explain` adds why each algorithm ran.
void WriteResult(std::ostream& out, const Result& result, Format format, bool explain = false);

}  // namespace hcclsim
