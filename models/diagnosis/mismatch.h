#pragma once

#include <string>
#include <vector>

#include "models/host/work.h"
#include "models/outcome.h"

namespace hcclsim {

// Calls that meet but disagree (EI0005): the group's first such collective, and every such message.
std::vector<Failure> FindMismatches(const Group& group);

// The ranks' k-th collectives, by index; null for a rank that makes none.
std::vector<Work*> CollectiveAt(const Group& group, size_t sequence);
size_t CollectiveCount(const Group& group);

// As in "call 2 on world (all_gather)".
std::string CallText(const Work& work);

}  // namespace hcclsim
