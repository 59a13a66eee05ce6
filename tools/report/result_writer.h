#pragma once

#include <iosfwd>

#include "tools/report/format.h"
#include "tools/workload/result.h"

namespace hcclsim {

// `explain` adds why each algorithm ran.
void WriteResult(std::ostream& out, const Result& result, Format format, bool explain = false);

// In microseconds, or null.
std::string TimeJson(std::optional<Duration> time);
std::string FailureJson(const Failure& error);

}  // namespace hcclsim
