#pragma once

#include "models/topology/topology.h"
#include "tools/analyze/why.h"
#include "tools/scenario/scenario.h"

namespace hcclsim {

// Sets the bound of the job and of each op: the bytes that must enter and leave each device and each server,
// over the rate of its ports.
void SetBandwidthBounds(const Scenario& scenario, const Topology& topology, Why& why);

}  // namespace hcclsim
