#include "models/topology/topology.h"

#include <fmt/core.h>

#include <utility>

#include "models/topology/explicit_fabric.h"
#include "models/topology/fault_cables.h"
#include "models/topology/link_names.h"
#include "models/topology/server_wiring.h"
#include "models/topology/shortest_path_router.h"
#include "models/topology/switch_graph.h"
#include "models/topology/tiered_fabrics.h"
#include "models/topology/zone_fabrics.h"

namespace hcclsim {
namespace {

uint32_t CountRanks(const ClusterSpec& cluster) {
  if (cluster.ranks.empty() || cluster.ranks.size() > hccl::kMaxRanks) {
    throw SpecError("servers",
                    fmt::format("expected 1 to {} ranks, not {}", hccl::kMaxRanks, cluster.ranks.size()));
  }
  return static_cast<uint32_t>(cluster.ranks.size());
}

}  // namespace

struct Topology::Parts {
  explicit Parts(const ClusterSpec& cluster)
      : graph(CountRanks(cluster)), wiring(cluster, graph), fabric_type(cluster.chip.nic_type) {
    AddFabric(cluster);
    for (size_t index = 0; index < cluster.faults.size(); ++index) {
      fault_cables.push_back(FindFaultCables(cluster, index, Names()));
    }
    capacities.reserve(2 * graph.cables().size());
    for (const Cable& cable : graph.cables()) capacities.insert(capacities.end(), 2, cable.spec.bandwidth);
    if (!router) RouteByShortestPaths(cluster);
  }

  void AddFabric(const ClusterSpec& cluster) {
    switch (cluster.fabric.kind) {
      case FabricKind::kSwitch:
        AddSingleSwitch(cluster, graph);
        break;
      case FabricKind::kLeafSpine:
        AddLeafSpine(cluster, graph);
        break;
      case FabricKind::kRail:
        AddRails(cluster, graph);
        break;
      case FabricKind::kFatTree:
        AddFatTree(cluster, graph);
        break;
      case FabricKind::kGraph:
        AddExplicitGraph(cluster, graph);
        break;
      case FabricKind::kTorus:
      case FabricKind::kDragonfly:
      case FabricKind::kSimGrid:
        router = AddZone(cluster, graph);
    }
  }

  void RouteByShortestPaths(const ClusterSpec& cluster) {
    SwitchGraph switches(graph);
    if (cluster.fabric.routing == Routing::kSpray) {
      std::vector<CableId> kept;
      for (const std::vector<CableId>& cables : fault_cables)
        kept.insert(kept.end(), cables.begin(), cables.end());
      stand_ins = switches.Pool(graph, kept);
    }
    for (const Edge& edge : switches.edges) {
      const sim::LinkId link = ForwardLink(edge.cable);
      capacities[link] = capacities[ReverseOf(link)] = capacities[link] * switches.strands[edge.cable];
    }
    router = MakeShortestPathRouter(graph, std::move(switches), cluster.fabric.routing, cluster.seed);
  }

  // Most runs never name a cable.
  const LinkNames& Names() { return names ? *names : names.emplace(graph); }

  CableGraph graph;
  ServerWiring wiring;
  LinkType fabric_type;
  std::optional<LinkNames> names;
  std::vector<std::vector<CableId>> fault_cables;
  std::vector<sim::LinkId> stand_ins;
  std::vector<Bandwidth> capacities;
  std::unique_ptr<Router> router;
};

Topology::Topology(const ClusterSpec& cluster) : parts_(std::make_unique<Parts>(cluster)) {}

Topology::~Topology() = default;

const CableGraph& Topology::graph() const { return parts_->graph; }

const std::vector<Bandwidth>& Topology::capacities() const { return parts_->capacities; }

sim::LinkId Topology::StandInFor(sim::LinkId link) const {
  return parts_->stand_ins.empty() ? link : parts_->stand_ins[CableOf(link)] ^ (link & 1U);
}

bool Topology::AreWired(hccl::RankId from, hccl::RankId to) const { return parts_->wiring.Joins(from, to); }

std::optional<PathInfo> Topology::FindRoute(hccl::RankId from, hccl::RankId to, Plane plane,
                                            uint64_t flow_key, std::vector<sim::Hop>& hops) {
  hops.clear();
  if (plane == Plane::kWiring) return parts_->wiring.Route(from, to, hops);
  if (const std::optional<Duration> latency = parts_->router->Route(from, to, flow_key, hops)) {
    return PathInfo{*latency, parts_->fabric_type};
  }
  hops.clear();
  return std::nullopt;
}

const std::vector<CableId>& Topology::CablesOfFault(size_t fault) const {
  return parts_->fault_cables[fault];
}

void Topology::SetDown(CableId cable, bool down) {
  parts_->graph.SetDown(cable, down);
  parts_->router->ForgetRoutes();
}

std::string Topology::CableName(CableId cable) const { return parts_->Names().NameOf(cable); }

}  // namespace hcclsim
