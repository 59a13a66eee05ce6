#pragma once

#include <vector>

#include "models/interconnect/cabling.h"
#include "models/outcome.h"

namespace hcclsim {

// The cables that leave a connection with no path: one for each fault that it could do without.
std::vector<CableId> CablesThatCut(Cabling& cabling, hccl::ConnectionId id, Direction direction);

// HCCL's error for a transfer that has had no path since `since`.
Failure UnreachableFailure(Cabling& cabling, hccl::ConnectionId id, Direction direction, Duration since);
// The error of a job that waits for a dead device, but has sent it nothing.
Failure DeadDeviceFailure(const Cabling& cabling, hccl::RankId rank);

}  // namespace hcclsim
