#include "models/topology/server_wiring.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

namespace hcclsim {
namespace {

// A topology file may give cables to a chip that has no mesh of its own.
MeshWiring MeshOf(const ChipProfile& chip) {
  if (chip.mesh) return *chip.mesh;
  if (chip.server_switch) return {.link = chip.server_switch->link, .type = chip.server_switch->type};
  return {.link = chip.nic, .type = chip.nic_type};
}

// The ranks by server and then by device id.
std::vector<hccl::RankId> InPhysicalOrder(const std::vector<Placement>& ranks) {
  std::vector<hccl::RankId> order(ranks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(
      order, {}, [&](hccl::RankId rank) { return std::tuple(ranks[rank].server, ranks[rank].device, rank); });
  return order;
}

}  // namespace

ServerWiring::ServerWiring(const ClusterSpec& cluster, CableGraph& graph)
    : graph_(graph), mesh_(graph.ranks(), {}), switch_ports_(graph.ranks()) {
  const ChipProfile& chip = cluster.chip;
  if (cluster.fabric.server_link) {
    AddSwitches(cluster, {.link = *cluster.fabric.server_link});
    return;
  }
  if (chip.mesh || cluster.direct_links) AddMesh(cluster);
  if (chip.server_switch) AddSwitches(cluster, *chip.server_switch);
}

void ServerWiring::AddMesh(const ClusterSpec& cluster) {
  const MeshWiring mesh = MeshOf(cluster.chip);
  mesh_path_ = {mesh.link.latency, mesh.type};
  std::set<std::pair<uint32_t, uint32_t>> listed;
  if (cluster.direct_links) {
    for (const auto& [a, b] : *cluster.direct_links) listed.emplace(std::min(a, b), std::max(a, b));
  }
  const auto same_module = [&](const Placement& a, const Placement& b) {
    if (a.server != b.server) return false;
    return cluster.direct_links || (mesh.devices > 0 && a.device / mesh.devices == b.device / mesh.devices);
  };

  const std::vector<hccl::RankId> order = InPhysicalOrder(cluster.ranks);
  std::vector<Edge> edges;
  for (auto low = order.begin(); low != order.end(); ++low) {
    const Placement& place = cluster.ranks[*low];
    for (auto high = low + 1; high != order.end() && same_module(place, cluster.ranks[*high]); ++high) {
      if (cluster.direct_links && !listed.contains({place.device, cluster.ranks[*high].device})) continue;
      edges.push_back({*low, *high, graph_.AddCable({*low, *high, mesh.link, mesh.type, Plane::kWiring})});
    }
  }
  mesh_ = Adjacency(graph_.ranks(), edges);
}

void ServerWiring::AddSwitches(const ClusterSpec& cluster, const SwitchWiring& wiring) {
  switch_path_ = {wiring.link.latency * 2, wiring.type};
  const auto domain = wiring.spans_superpod ? &Placement::superpod : &Placement::server;
  std::vector<uint32_t> members;
  for (const Placement& place : cluster.ranks) {
    members.resize(std::max<size_t>(members.size(), place.*domain + 1));
    ++members[place.*domain];
  }
  if (members.size() == cluster.ranks.size()) return;  // A lone device has nobody to reach.

  const NodeId first = graph_.AddNodes(wiring.spans_superpod ? "superpod" : "server", members.size());
  for (hccl::RankId rank = 0; rank < graph_.ranks(); ++rank) {
    const uint32_t index = cluster.ranks[rank].*domain;
    const bool has_port = !cluster.direct_links ||
                          std::ranges::binary_search(cluster.switched_devices, cluster.ranks[rank].device);
    if (members[index] < 2 || !has_port) continue;
    const NodeId node = first + index;
    switch_ports_[rank] = {node, graph_.AddCable({rank, node, wiring.link, wiring.type, Plane::kWiring})};
  }
}

const Port* ServerWiring::MeshPort(hccl::RankId from, hccl::RankId to) const {
  const std::span<const Port> ports = mesh_.Of(from);
  const auto port = std::ranges::find(ports, to, &Port::peer);
  return port == ports.end() ? nullptr : &*port;
}

bool ServerWiring::ShareSwitch(hccl::RankId from, hccl::RankId to) const {
  return switch_ports_[from].node != kNoNode && switch_ports_[from].node == switch_ports_[to].node;
}

bool ServerWiring::Joins(hccl::RankId from, hccl::RankId to) const {
  return ShareSwitch(from, to) || MeshPort(from, to) != nullptr;
}

std::optional<PathInfo> ServerWiring::Route(hccl::RankId from, hccl::RankId to,
                                            std::vector<sim::Hop>& hops) const {
  if (const Port* port = MeshPort(from, to); port != nullptr && !graph_.IsDown(CableOf(port->link))) {
    hops.push_back({port->link});
    return mesh_path_;
  }
  const CableId in = switch_ports_[from].cable;
  const CableId out = switch_ports_[to].cable;
  if (!ShareSwitch(from, to) || graph_.IsDown(in) || graph_.IsDown(out)) return std::nullopt;
  hops.push_back({ForwardLink(in)});
  hops.push_back({ReverseOf(ForwardLink(out))});
  return switch_path_;
}

}  // namespace hcclsim
