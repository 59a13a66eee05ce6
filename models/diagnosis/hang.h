#pragma once

#include <vector>

#include "models/host/user_stream.h"
#include "models/outcome.h"

namespace hcclsim {

// Follows each of the `stuck` streams to what holds it up: a cycle of waits, a rank that never makes the
// call, or one that is only late. Gives one failure (EI0002) for each. `timed_out`: the waits have passed
// their timeout.
std::vector<Failure> DiagnoseHang(const std::vector<const UserStream*>& stuck, Machine& machine,
                                  bool timed_out);

}  // namespace hcclsim
