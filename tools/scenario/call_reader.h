#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hccl_core/collective/call.h"
#include "tools/scenario/field.h"
#include "tools/scenario/rank_set.h"
#include "tools/scenario/scenario.h"

namespace hcclsim {

hccl::DataType ReadDataType(const Field& field);

// The keys that a step with `op` takes, beside those of every step.
std::vector<std::string_view> CallKeys(hccl::Op op);

// Fills in the calls and bytes of `step`. Its callers are those of `ranks:`, or none for the op's default.
void ReadCalls(const Field& field, hccl::Op op, const GroupIndex& group, Step& step, Scenario& scenario);

}  // namespace hcclsim
