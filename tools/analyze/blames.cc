#include "tools/analyze/blames.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>

namespace hcclsim {
namespace {

std::optional<hccl::RankId> RankOfNic(const CableGraph& graph, CableId id) {
  const Cable& cable = graph.cables()[id];
  const NodeId low = std::min(cable.a, cable.b);
  return cable.plane == Plane::kFabric && low < graph.ranks() ? std::optional(low) : std::nullopt;
}

std::string StateText(const FaultSpec& fault) {
  const std::string state = fault.TakesDown() ? "down"
                            : fault.bandwidth
                                ? fmt::format("at {:.4g} GB/s", fault.bandwidth->bytes_per_second / 1e9)
                                : fmt::format("at {:.4g}%", 100 * fault.fraction);
  return state + (fault.Repeats() ? ", on and off" : "");
}

}  // namespace

Blames::Blames(const ClusterSpec& cluster, const Topology& topology, const FaultTimeline& timeline)
    : cluster_(cluster), topology_(topology), timeline_(timeline) {
  std::vector<bool> named(cluster.ranks.size());
  for (size_t index = 0; index < cluster.faults.size(); ++index) {
    if (cluster.faults[index].effect != FaultEffect::kRate) continue;
    for (const CableId cable : topology.CablesOfFault(index)) {
      if (const auto rank = RankOfNic(topology.graph(), cable)) named[*rank] = true;
    }
  }
  std::vector<uint32_t> nics(cluster.ranks.size());
  for (const Placement& place : cluster.ranks) ++nics[place.server];
  for (const uint32_t count : nics) whole_server_.push_back(count > 1);
  for (size_t rank = 0; rank < named.size(); ++rank) {
    if (!named[rank]) whole_server_[cluster.ranks[rank].server] = false;
  }
}

BlameId Blames::Of(FaultTimeline::Part part, Duration start, Duration end) {
  const FaultSpec* fault = timeline_.Worst(part, start, end);
  if (fault == nullptr) return kJitter;
  const uint64_t key = (static_cast<uint64_t>(fault - timeline_.faults().data()) << 32U) | part;
  const auto [entry, is_new] = ids_.try_emplace(key, static_cast<BlameId>(blames_.size()));
  if (is_new) blames_.push_back({part, fault});
  return entry->second;
}

Culprit Blames::CulpritOf(BlameId id) const {
  if (id == kJitter) return {CulpritKind::kJitter, "jitter", "jitter"};
  const auto& [part, fault] = blames_[id];
  const auto culprit = [state = StateText(*fault)](CulpritKind kind, const std::string& name,
                                                   std::string_view lead) {
    return Culprit{kind, name, fmt::format("{} {} {}", lead, name, state)};
  };
  if (part >= FaultTimeline::DeviceOf(0))
    return culprit(CulpritKind::kDevice, fmt::format("rank {}", part - FaultTimeline::DeviceOf(0)),
                   "the device of");
  const CableGraph& graph = topology_.graph();
  if (fault->target == FaultTarget::kSwitch)
    return culprit(CulpritKind::kSwitch, graph.NodeName(graph.FindNode(fault->node).value_or(0)),
                   "the ports of");
  if (const auto rank = RankOfNic(graph, part)) {
    const uint32_t server = cluster_.ranks[*rank].server;
    if (fault->target == FaultTarget::kServer || whole_server_[server])
      return culprit(CulpritKind::kServer, fmt::format("server {}", server), "the NICs of");
  }
  return culprit(CulpritKind::kLink, topology_.CableName(part), "link");
}

}  // namespace hcclsim
