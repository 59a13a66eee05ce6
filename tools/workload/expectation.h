#pragma once

#include <optional>

#include "models/outcome.h"
#include "tools/scenario/scenario.h"

namespace hcclsim {

// Nothing if `outcome` is as expected.
std::optional<Failure> MissedExpectation(const Expectation& expected, const Outcome& outcome);

}  // namespace hcclsim
