#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "hccl_core/types/ids.h"
#include "models/cluster/chip_profile.h"
#include "sim/network.h"

namespace hcclsim {

struct PathInfo {
  Duration latency;
  LinkType type = LinkType::kRoce;
};

// Finds ways through the fabric.
class Router {
 public:
  virtual ~Router() = default;

  // Appends the route to `hops` and returns its latency; nothing if the cables that are up give no way.
  virtual std::optional<Duration> Route(hccl::RankId from, hccl::RankId to, uint64_t flow_key,
                                        std::vector<sim::Hop>& hops) = 0;
  // A cable has gone down or come up.
  virtual void ForgetRoutes() {}
};

}  // namespace hcclsim
