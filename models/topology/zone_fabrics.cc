#include "models/topology/zone_fabrics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "models/topology/fabric_sizing.h"
#include "models/topology/link_names.h"
#include "models/topology/zone_router.h"

namespace hcclsim {
namespace {

// SimGrid takes about a kilobyte for each.
constexpr uint64_t kMaxZoneCables = uint64_t{1} << 19U;

void CheckZoneSize(uint64_t cables) {
  if (cables <= kMaxZoneCables) return;
  throw SpecError(
      "fabric", fmt::format("it would have {} links; the limit for this kind is {}", cables, kMaxZoneCables));
}

sim::TorusShape TorusOf(const ClusterSpec& cluster) {
  const auto ranks = static_cast<uint32_t>(cluster.ranks.size());
  sim::TorusShape shape = {cluster.fabric.dimensions};
  if (shape.dimensions.empty()) {
    auto side = static_cast<uint32_t>(std::sqrt(ranks));
    while (ranks % side != 0) --side;
    shape.dimensions = {side, ranks / side};
  }
  double nodes = 1;
  for (const uint32_t size : shape.dimensions) nodes *= size;
  if (nodes != ranks && nodes != CountServers(cluster)) {
    throw SpecError("fabric.dimensions",
                    fmt::format("they make {} nodes; expected one for each of the {} ranks or {} servers",
                                nodes, ranks, CountServers(cluster)));
  }
  CheckZoneSize(static_cast<uint64_t>(nodes) * shape.dimensions.size());
  return shape;
}

// What is left out follows the balanced shape: as many groups as routers in each, and half as many hosts on
// each.
sim::DragonflyShape DragonflyOf(const ClusterSpec& cluster) {
  const FabricSpec& fabric = cluster.fabric;
  const uint64_t ranks = cluster.ranks.size();
  uint64_t hosts = 1;
  while (4 * hosts * hosts * hosts < ranks) ++hosts;
  if (fabric.routers_per_group) {
    const uint64_t most =
        uint64_t{fabric.groups.value_or(*fabric.routers_per_group)} * *fabric.routers_per_group;
    hosts = fabric.groups ? DivideUp(ranks, most) : std::max(hosts, DivideUp(ranks, most));
  }
  hosts = fabric.nodes_per_router.value_or(hosts);
  const uint64_t needed = DivideUp(ranks, hosts);
  const uint64_t wanted_groups = fabric.groups.value_or(static_cast<uint32_t>(std::ceil(std::sqrt(needed))));
  const uint64_t routers =
      fabric.routers_per_group.value_or(std::max(wanted_groups, DivideUp(needed, wanted_groups)));
  const uint64_t groups = fabric.groups.value_or(DivideUp(needed, routers));
  if (groups > routers) {
    throw SpecError(
        "fabric.routers_per_group",
        fmt::format("a router has at most one link to another group, so {0} groups need {0} or more",
                    groups));
  }
  CheckZoneSize((groups * routers * hosts) + (groups * routers * (routers - 1) / 2) +
                (groups * (groups - 1) / 2));
  return {static_cast<uint32_t>(groups), static_cast<uint32_t>(routers), static_cast<uint32_t>(hosts)};
}

// Copies a zone into the graph.
class ZoneImport {
 public:
  ZoneImport(const ClusterSpec& cluster, const sim::Zone& zone, CableGraph& graph)
      : cluster_(cluster), zone_(zone), graph_(graph), link_(DeviceLink(cluster)) {
    const bool by_server = zone.hosts() < graph.ranks();
    hosts_in_use_ = by_server ? CountServers(cluster) : graph.ranks();
    if (zone.hosts() < hosts_in_use_) {
      throw SpecError(
          "fabric",
          fmt::format("it has room for {} hosts; expected one for each of the {} ranks or {} servers",
                      zone.hosts(), graph.ranks(), hosts_in_use_));
    }
    if (by_server) {
      first_host_ = graph.AddNodes("node", hosts_in_use_);
      layout_.first_nic_cable = graph.cables().size();
    }
    for (NodeId rank = 0; rank < graph.ranks(); ++rank) {
      layout_.host_of.push_back(by_server ? cluster.ranks[rank].server : rank);
      if (by_server)
        graph.AddCable({rank, first_host_ + layout_.host_of.back(), link_, cluster.chip.nic_type});
    }
  }

  ZoneLayout From(const sim::TorusShape& /*shape*/) {
    // Along a dimension of size 2, routes never take the second cable between two hosts.
    std::set<std::pair<uint32_t, uint32_t>> joined;
    for (const sim::ZoneCable& cable : zone_.cables()) {
      Add(cable.a != cable.b && joined.insert(std::minmax(cable.a, cable.b)).second, first_host_ + cable.a,
          first_host_ + cable.b, link_);
    }
    return layout_;
  }

  ZoneLayout From(const sim::DragonflyShape& shape) {
    const NodeId first_router = graph_.AddNodes("router", uint64_t{shape.groups} * shape.routers_per_group);
    const LinkSpec local = cluster_.fabric.uplink.value_or(link_);
    const LinkSpec global = cluster_.fabric.top_link.value_or(local);
    for (const sim::ZoneCable& cable : zone_.cables()) {
      const uint32_t b = cable.b - zone_.hosts();
      if (cable.a < zone_.hosts()) {
        Add(cable.a < hosts_in_use_, first_host_ + cable.a, first_router + b, link_);
      } else {
        const uint32_t a = cable.a - zone_.hosts();
        const bool same_group = a / shape.routers_per_group == b / shape.routers_per_group;
        Add(true, first_router + a, first_router + b, same_group ? local : global);
      }
    }
    return layout_;
  }

  ZoneLayout From(const sim::PlatformFile& /*file*/) {
    if (cluster_.fabric.link && !layout_.first_nic_cable) {
      throw SpecError("fabric.link", "the file has a host for each rank, and so gives every link itself");
    }
    if (zone_.cables().empty()) throw SpecError("fabric.file", "the platform has no link");
    for (const sim::ZoneCable& cable : zone_.cables()) {
      layout_.cable_of.push_back(
          graph_.AddLabelledCable(cable.name, {cable.bandwidth, cable.latency}, cluster_.chip.nic_type));
    }
    RefuseFaultsOnFatPipes();
    return layout_;
  }

 private:
  void Add(bool used, NodeId a, NodeId b, const LinkSpec& spec) {
    layout_.cable_of.push_back(used ? graph_.AddCable({a, b, spec, cluster_.chip.nic_type}) : 0);
  }

  void RefuseFaultsOnFatPipes() const {
    const LinkNames names(graph_);
    const CableId first = layout_.cable_of.front();
    for (size_t index = 0; index < cluster_.faults.size(); ++index) {
      if (cluster_.faults[index].target != FaultTarget::kLink) continue;
      const std::string key = fmt::format("faults.{}.link", index);
      const CableId cable = names.Find(cluster_.faults[index].link, key);
      if (cable >= first && zone_.cables()[cable - first].is_fat_pipe) {
        throw SpecError(key, "a fault on a FATPIPE link is not modelled; make the link SHARED");
      }
    }
  }

  const ClusterSpec& cluster_;
  const sim::Zone& zone_;
  CableGraph& graph_;
  LinkSpec link_;
  uint32_t hosts_in_use_ = 0;
  NodeId first_host_ = 0;
  ZoneLayout layout_;
};

sim::ZoneSpec ZoneOf(const ClusterSpec& cluster) {
  if (cluster.fabric.kind == FabricKind::kTorus) return TorusOf(cluster);
  if (cluster.fabric.kind == FabricKind::kDragonfly) return DragonflyOf(cluster);
  return sim::PlatformFile{cluster.fabric.platform_file};
}

}  // namespace

std::unique_ptr<Router> AddZone(const ClusterSpec& cluster, CableGraph& graph) {
  const sim::ZoneSpec spec = ZoneOf(cluster);
  std::unique_ptr<sim::Zone> zone;
  try {
    zone = std::make_unique<sim::Zone>(spec);
  } catch (const sim::Unsupported& error) {
    throw SpecError("fabric.file", error.what());
  }
  ZoneLayout layout =
      std::visit([&](const auto& shape) { return ZoneImport(cluster, *zone, graph).From(shape); }, spec);
  return std::make_unique<ZoneRouter>(std::move(zone), std::move(layout), graph, cluster.seed);
}

}  // namespace hcclsim
