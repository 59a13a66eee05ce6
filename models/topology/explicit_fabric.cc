#include "models/topology/explicit_fabric.h"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <map>

#include "models/topology/fabric_sizing.h"

namespace hcclsim {
namespace {

struct InAnyCase {
  bool operator()(const std::string& a, const std::string& b) const {
    return strcasecmp(a.c_str(), b.c_str()) < 0;
  }
};

// Turns the names in an explicit graph into nodes, adding switches as they appear.
class GraphEnds {
 public:
  GraphEnds(const ClusterSpec& cluster, CableGraph& graph)
      : graph_(graph), wiring_(graph.families().begin() + 1, graph.families().end()) {
    const std::optional<uint32_t> slots = cluster.fabric.slots_per_server;
    by_slot_ = slots.has_value();
    for (NodeId rank = 0; rank < graph.ranks(); ++rank) {
      const Placement& place = cluster.ranks[rank];
      if (slots && place.device >= *slots) {
        throw SpecError("fabric.file",
                        fmt::format("the file has {} devices per server, but rank {} is device {}", *slots,
                                    rank, place.device));
      }
      rank_of_[slots ? (uint64_t{place.server} * *slots) + place.device : rank] = rank;
    }
  }

  // kNoNode for a device that is not in use.
  NodeId Find(const std::string& name, const std::string& key) {
    if (const std::optional<NodeId> number = any_rank_.Find(name)) {
      if (const auto rank = rank_of_.find(*number); rank != rank_of_.end()) return rank->second;
      if (by_slot_) return kNoNode;
      throw SpecError(key, fmt::format("there is no {}; the ranks are 0 to {}", name, graph_.ranks() - 1));
    }
    if (std::ranges::any_of(wiring_,
                            [&](const NodeFamily& family) { return family.Find(name).has_value(); })) {
      throw SpecError(key,
                      fmt::format("'{}' is a switch of the chip's own wiring; a fabric link ends at a rank, "
                                  "such as rank0, or at a switch with another name",
                                  name));
    }
    const auto [known, is_new] = switches_.try_emplace(name);
    if (is_new) known->second = graph_.AddNode(name);
    return known->second;
  }

 private:
  NodeFamily any_rank_ = {.stem = "rank", .count = kNoNode, .numbered = true};
  CableGraph& graph_;
  std::vector<NodeFamily> wiring_;
  bool by_slot_ = false;
  std::map<uint64_t, NodeId> rank_of_;
  std::map<std::string, NodeId, InAnyCase> switches_;
};

}  // namespace

void AddExplicitGraph(const ClusterSpec& cluster, CableGraph& graph) {
  const FabricSpec& fabric = cluster.fabric;
  const std::string whole = fabric.slots_per_server ? "fabric.file" : "fabric.links";
  GraphEnds ends(cluster, graph);
  std::vector<uint32_t> cables_of(graph.ranks());
  for (size_t index = 0; index < fabric.links.size(); ++index) {
    const GraphLink& link = fabric.links[index];
    const std::string key = fabric.slots_per_server ? whole : fmt::format("{}.{}", whole, index);
    const NodeId from = ends.Find(link.from, key);
    const NodeId to = ends.Find(link.to, key);
    if (from == kNoNode || to == kNoNode) continue;
    if (from == to) throw SpecError(key, fmt::format("a link joins two nodes, not {} and itself", link.from));
    graph.AddCable({from, to, link.link, cluster.chip.nic_type});
    for (const NodeId end : {from, to}) {
      if (end < graph.ranks()) ++cables_of[end];
    }
  }
  const auto unlinked = std::ranges::find(cables_of, 0U);
  if (unlinked != cables_of.end() && CountServers(cluster) > 1) {
    throw SpecError(whole, fmt::format("rank{} has no link; each of the cluster's {} ranks needs one",
                                       unlinked - cables_of.begin(), graph.ranks()));
  }
}

}  // namespace hcclsim
