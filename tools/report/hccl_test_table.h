#pragma once

#include <iosfwd>

#include "tools/study/perf.h"

// hccl_test's output, letter for letter, since scripts parse it.
namespace hcclsim {

void WriteHcclTestHeader(std::ostream& out, const PerfOptions& options);
// `size` is the one that was asked for, before it was rounded up to whole elements.
void WriteHcclTestRow(std::ostream& out, hccl::Bytes size, const OpResult& op);

}  // namespace hcclsim
