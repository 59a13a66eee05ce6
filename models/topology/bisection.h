#pragma once

#include <cstdint>
#include <optional>

#include "models/topology/topology.h"

namespace hcclsim {

// A platform file is known by its routes only, and each pair of ranks has to be asked for.
inline constexpr uint32_t kMaxRanksToBisectByRoutes = 512;

// The maximum flow, in one direction, from the lower half of the ranks to the upper half over the cables of
// `plane`. Nothing for a platform file's fabric past kMaxRanksToBisectByRoutes. Throws sim::Unsupported.
std::optional<Bandwidth> BisectionBandwidth(Topology& topology, Plane plane);

}  // namespace hcclsim
