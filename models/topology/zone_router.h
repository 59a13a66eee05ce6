#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "models/topology/cable_graph.h"
#include "models/topology/router.h"
#include "sim/zone.h"

namespace hcclsim {

// How a zone's hosts and cables appear in the graph.
struct ZoneLayout {
  std::vector<uint32_t> host_of;  // By rank.
  std::vector<CableId> cable_of;  // By the zone's cable.
  // Where the hosts are servers: rank r reaches its host by this cable + r.
  std::optional<CableId> first_nic_cable;
};

// Takes SimGrid's fixed route. When that is cut, it takes a shortest path if the cables' ends are known.
class ZoneRouter final : public Router {
 public:
  ZoneRouter(std::unique_ptr<sim::Zone> zone, ZoneLayout layout, const CableGraph& graph, uint64_t seed);

  std::optional<Duration> Route(hccl::RankId from, hccl::RankId to, uint64_t flow_key,
                                std::vector<sim::Hop>& hops) override;
  void ForgetRoutes() override;

 private:
  const sim::ZoneRoute& Lookup(uint32_t from, uint32_t to);
  Duration Follow(const sim::ZoneRoute& route, std::vector<sim::Hop>& hops,
                  std::vector<CableId>& fat_pipes) const;
  void CheckFatPipes(const std::vector<CableId>& fat_pipes, const std::vector<sim::Hop>& hops) const;

  std::unique_ptr<sim::Zone> zone_;
  ZoneLayout layout_;
  const CableGraph& graph_;
  uint64_t seed_;
  uint32_t hosts_in_use_;
  std::vector<std::map<uint32_t, sim::ZoneRoute>> known_;  // By first host, then last.
  std::unique_ptr<Router> detours_;
};

}  // namespace hcclsim
