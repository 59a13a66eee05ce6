#include "models/topology/tiered_fabrics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "models/topology/fabric_sizing.h"

namespace hcclsim {
namespace {

// Unless told otherwise, a leaf is a 64-port switch with half of its ports facing devices.
constexpr uint64_t kDefaultLeafPorts = 32;

// Servers stand in a row, each with as many ports as the fullest one needs.
struct PortRow {
  explicit PortRow(const std::vector<Placement>& ranks) {
    std::vector<uint32_t> used;
    for (const Placement& place : ranks) {
      used.resize(std::max<size_t>(used.size(), place.server + 1));
      port_of.push_back(used[place.server]++);
      per_server = std::max<uint64_t>(per_server, used[place.server]);
    }
    for (size_t rank = 0; rank < ranks.size(); ++rank) port_of[rank] += ranks[rank].server * per_server;
    ports = used.size() * per_server;
  }

  std::vector<uint64_t> port_of;  // By rank.
  uint64_t per_server = 1;
  uint64_t ports = 0;
};

// The leaves with their devices, and what each leaf has towards the spines.
struct LeafTier {
  NodeId first = 0;
  uint64_t leaves = 0;
  uint64_t spines = 0;
  LinkSpec uplink;
};

template <typename LeafOfRank>
LeafTier AddLeaves(const ClusterSpec& cluster, CableGraph& graph, uint64_t leaves, uint64_t ports_per_leaf,
                   LeafOfRank leaf_of) {
  const FabricSpec& fabric = cluster.fabric;
  const LinkSpec link = DeviceLink(cluster);
  LeafTier tier = {graph.AddNodes("leaf", leaves), leaves, ports_per_leaf, fabric.uplink.value_or(link)};
  for (NodeId rank = 0; rank < graph.ranks(); ++rank) {
    graph.AddCable({rank, tier.first + static_cast<NodeId>(leaf_of(rank)), link, cluster.chip.nic_type});
  }
  // The uplinks of a full leaf together carry this many device links.
  const double carried = static_cast<double>(ports_per_leaf) / fabric.oversubscription.value_or(1);
  const double needed = fabric.oversubscription ? carried
                                                : carried * link.bandwidth.bytes_per_second /
                                                      tier.uplink.bandwidth.bytes_per_second;
  if (!fabric.k) {
    tier.spines =
        fabric.spines.value_or(static_cast<uint32_t>(std::clamp(std::ceil(needed), 1.0, 1.0 * kMaxCables)));
  }
  if (fabric.oversubscription)
    tier.uplink.bandwidth = link.bandwidth * (carried / static_cast<double>(tier.spines));
  return tier;
}

LeafTier AddLeavesAlong(const PortRow& row, uint64_t ports_per_leaf, const ClusterSpec& cluster,
                        CableGraph& graph) {
  return AddLeaves(cluster, graph, DivideUp(row.ports, ports_per_leaf), ports_per_leaf,
                   [&](NodeId rank) { return row.port_of[rank] / ports_per_leaf; });
}

// Gives each of `count` switches from `first` on a cable to `fan` consecutive ones, from `first_above(index)`
// on.
template <typename FirstAbove>
void AddTier(const ClusterSpec& cluster, CableGraph& graph, NodeId first, uint64_t count, uint64_t fan,
             LinkSpec link, FirstAbove first_above) {
  graph.Reserve(count * fan, Plane::kFabric);
  for (NodeId index = 0; index < count; ++index) {
    for (NodeId port = 0; port < fan; ++port) {
      graph.AddCable(
          {first + index, static_cast<NodeId>(first_above(index)) + port, link, cluster.chip.nic_type});
    }
  }
}

// Returns the first spine.
NodeId AddSpines(const ClusterSpec& cluster, CableGraph& graph, const LeafTier& tier,
                 uint64_t leaves_per_pod) {
  const NodeId first = graph.AddNodes("spine", DivideUp(tier.leaves, leaves_per_pod) * tier.spines);
  AddTier(cluster, graph, tier.first, tier.leaves, tier.spines, tier.uplink,
          [&](NodeId leaf) { return first + (leaf / leaves_per_pod * tier.spines); });
  return first;
}

// Half the ports of the smallest switch that makes a classic fat tree, of k^3 / 4 devices, large enough.
uint64_t SmallestHalfK(uint64_t ports) {
  uint64_t half = 1;
  while (2 * half * half * half < ports) ++half;
  return half;
}

}  // namespace

void AddSingleSwitch(const ClusterSpec& cluster, CableGraph& graph) {
  const NodeId hub = graph.AddNode("switch");
  AddTier(cluster, graph, 0, graph.ranks(), 1, DeviceLink(cluster), [&](NodeId /*rank*/) { return hub; });
}

void AddLeafSpine(const ClusterSpec& cluster, CableGraph& graph) {
  const PortRow row(cluster.ranks);
  const uint64_t servers =
      cluster.fabric.servers_per_leaf.value_or(DivideUp(kDefaultLeafPorts, row.per_server));
  const LeafTier tier = AddLeavesAlong(row, servers * row.per_server, cluster, graph);
  AddSpines(cluster, graph, tier, tier.leaves);
}

void AddRails(const ClusterSpec& cluster, CableGraph& graph) {
  const uint64_t rails = uint64_t{std::ranges::max(cluster.ranks, {}, &Placement::device).device} + 1;
  const uint64_t servers = cluster.fabric.servers_per_leaf.value_or(kDefaultLeafPorts);
  const uint64_t leaves = DivideUp(CountServers(cluster), servers) * rails;
  const LeafTier tier = AddLeaves(cluster, graph, leaves, servers, [&](NodeId rank) {
    return (cluster.ranks[rank].server / servers * rails) + cluster.ranks[rank].device;
  });
  AddSpines(cluster, graph, tier, tier.leaves);
}

void AddFatTree(const ClusterSpec& cluster, CableGraph& graph) {
  const FabricSpec& fabric = cluster.fabric;
  const PortRow row(cluster.ranks);
  const uint64_t smallest = SmallestHalfK(row.ports);
  const uint64_t half = fabric.k ? *fabric.k / 2 : smallest;
  if (half < smallest) {
    throw SpecError("fabric.k",
                    fmt::format("a fat tree of {}-port switches holds {} devices; {} need k: {} or more",
                                2 * half, 2 * half * half * half, row.ports, 2 * smallest));
  }
  const uint64_t servers = fabric.servers_per_leaf.value_or(DivideUp(half, row.per_server));
  const LeafTier tier = AddLeavesAlong(row, fabric.k ? half : servers * row.per_server, cluster, graph);
  const uint64_t leaves_per_pod = fabric.leaves_per_pod.value_or(half);
  const NodeId first_spine = AddSpines(cluster, graph, tier, leaves_per_pod);

  const uint64_t cores = fabric.cores ? *fabric.cores : tier.spines * leaves_per_pod;
  if (cores % tier.spines != 0) {
    throw SpecError("fabric.cores",
                    fmt::format("each of a pod's {0} spines has cores of its own, so expected a "
                                "multiple of {0}, not {1}",
                                tier.spines, cores));
  }
  const uint64_t fan = cores / tier.spines;
  const NodeId first_core = graph.AddNodes("core", cores);
  AddTier(cluster, graph, first_spine, first_core - first_spine, fan, fabric.top_link.value_or(tier.uplink),
          [&](NodeId spine) { return first_core + (spine % tier.spines * fan); });
}

}  // namespace hcclsim
