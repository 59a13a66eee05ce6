#include "tools/report/html/topology_map.h"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>
#include <vector>

#include "models/topology/fabric_sizing.h"
#include "tools/report/format.h"

namespace hcclsim {
namespace {

constexpr uint64_t kMaxBoxesPerTier = 64;
constexpr int kTopTier = 5;

struct Box {
  int tier = 0;
  NodeId first = 0;
  NodeId last = 0;
  uint32_t count = 0;
};

struct Bundle {
  uint32_t cables = 0;
  sim::LinkId busiest = 0;
  double use = -1;
};

// Ranks are tier 0, with the chip's own switches below them. The fabric rises by its distance from a rank.
std::vector<int> TiersOf(const CableGraph& graph) {
  std::vector<int> tiers(graph.nodes(), kTopTier);
  std::fill_n(tiers.begin(), graph.ranks(), 0);
  for (int tier = 0; tier + 1 < kTopTier; ++tier) {
    for (const Cable& cable : graph.cables()) {
      if (cable.a == kNoNode) continue;
      for (const auto& [from, to] : {std::pair(cable.a, cable.b), std::pair(cable.b, cable.a)}) {
        if (tiers[from] == tier && tiers[to] == kTopTier)
          tiers[to] = cable.plane == Plane::kWiring ? -1 : tier + 1;
      }
    }
  }
  return tiers;
}

// Returns the box of each node. Runs are a power of two long, as servers and pods tend to be.
std::vector<size_t> FillBoxes(const CableGraph& graph, std::vector<Box>& boxes) {
  const std::vector<int> tiers = TiersOf(graph);
  std::map<int, std::vector<NodeId>> members;
  for (NodeId node = 0; node < graph.nodes(); ++node) members[tiers[node]].push_back(node);
  std::vector<size_t> box_of(graph.nodes());
  for (const auto& [tier, nodes] : members) {
    const uint64_t run = std::bit_ceil(DivideUp(nodes.size(), kMaxBoxesPerTier));
    for (size_t index = 0; index < nodes.size(); ++index) {
      if (index % run == 0) boxes.push_back({.tier = tier, .first = nodes[index]});
      boxes.back().last = nodes[index];
      ++boxes.back().count;
      box_of[nodes[index]] = boxes.size() - 1;
    }
  }
  return box_of;
}

JsonText BoxToJson(const CableGraph& graph, const Box& box) {
  const NodeFamily& family = graph.FamilyOf(box.first);
  const std::string name = graph.NodeName(box.first) + (box.count == 1 ? "" : "–" + graph.NodeName(box.last));
  return JsonObject({{"name", JsonString(name)},
                     {"family", JsonString(family.numbered ? family.stem : "switch")},
                     {"tier", std::to_string(box.tier)},
                     {"count", std::to_string(box.count)}});
}

}  // namespace

JsonText TopologyMap(const CableGraph& graph, std::span<const double> use) {
  std::vector<Box> boxes;
  const std::vector<size_t> box_of = FillBoxes(graph, boxes);
  std::map<std::pair<size_t, size_t>, Bundle> bundles;
  for (CableId id = 0; id < graph.cables().size(); ++id) {
    const Cable& cable = graph.cables()[id];
    if (cable.a == kNoNode) continue;
    Bundle& bundle = bundles[std::minmax(box_of[cable.a], box_of[cable.b])];
    ++bundle.cables;
    for (const sim::LinkId link : {ForwardLink(id), ReverseOf(ForwardLink(id))}) {
      const double used = link < use.size() ? use[link] : 0;
      if (used > bundle.use) bundle = {bundle.cables, link, used};
    }
  }
  const auto bundle_to_json = [&](const auto& entry) {
    const auto& [ends, bundle] = entry;
    const Cable& cable = graph.cables()[CableOf(bundle.busiest)];
    return JsonObject({{"a", std::to_string(ends.first)},
                       {"b", std::to_string(ends.second)},
                       {"cables", std::to_string(bundle.cables)},
                       {"use", JsonNumber(bundle.use)},
                       {"busiest", JsonString(graph.NodeName(cable.a) + "-" + graph.NodeName(cable.b))}});
  };
  return JsonObject({{"nodes", JsonArray(boxes, [&](const Box& box) { return BoxToJson(graph, box); })},
                     {"bundles", JsonArray(bundles, bundle_to_json)},
                     {"undrawn", std::to_string(graph.labels().size())}});
}

}  // namespace hcclsim
