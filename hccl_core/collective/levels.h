#pragma once

#include <vector>

#include "hccl_core/collective/plan.h"

namespace hccl {

// Puts each algorithm on its axis of the communicator, innermost first, and leaves out axes of one rank.
// Unequal modules or superpods are cut into equal pieces of the largest size that divides them all.
std::vector<Level> LayOutLevels(const Call& call, const std::vector<const Algorithm*>& algorithms,
                                const Communicator& communicator);

bool UsesRdma(const Level& level, const Communicator& communicator);

// The largest size that divides every group; `starts` is as in Hierarchy.
int CommonSize(const std::vector<uint32_t>& starts);

}  // namespace hccl
