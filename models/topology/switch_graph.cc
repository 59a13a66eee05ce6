#include "models/topology/switch_graph.h"

#include <tsl/robin_map.h>

#include <bit>
#include <numeric>
#include <utility>

#include "sim/random.h"

namespace hcclsim {
namespace {

// Regular fabrics settle in about as many rounds as they have tiers. One that does not is left unpooled.
constexpr int kMaxRounds = 16;

// Replaces each value with the number of distinct ones that appeared before it did. Returns how many there
// are.
uint32_t Renumber(std::vector<uint64_t>& values) {
  tsl::robin_map<uint64_t, uint32_t> numbers;
  for (uint64_t& value : values) {
    value = numbers.try_emplace(value, static_cast<uint32_t>(numbers.size())).first->second;
  }
  return static_cast<uint32_t>(numbers.size());
}

// Colour refinement: splits colours until all vertices of one have the same cables to each other colour. Such
// vertices lie on equally many shortest paths between any two vertices that have a colour to themselves.
bool Refine(std::span<const Edge> edges, std::span<const uint64_t> edge_kinds,
            std::vector<uint64_t>& colours) {
  uint32_t count = Renumber(colours);
  for (int round = 0; round < kMaxRounds; ++round) {
    std::vector<uint64_t> next = colours;
    for (uint64_t& colour : next) colour = sim::HashPair(colour, 0);
    for (size_t index = 0; index < edges.size(); ++index) {
      next[edges[index].a] += sim::HashPair(edge_kinds[index], colours[edges[index].b]);
      next[edges[index].b] += sim::HashPair(edge_kinds[index], colours[edges[index].a]);
    }
    colours = std::move(next);
    if (const uint32_t before = std::exchange(count, Renumber(colours)); before == count) return true;
  }
  return false;
}

}  // namespace

SwitchGraph::SwitchGraph(const CableGraph& graph) : access(graph.ranks()), strands(graph.cables().size(), 1) {
  const std::vector<Cable>& cables = graph.cables();
  // A cable to another device counts twice, so that 1 means a single cable to a switch.
  std::vector<uint32_t> degree(graph.nodes());
  for (const Cable& cable : cables) {
    if (cable.plane != Plane::kFabric) continue;
    degree[cable.a] += cable.b < graph.ranks() ? 2U : 1U;
    degree[cable.b] += cable.a < graph.ranks() ? 2U : 1U;
  }
  const auto hangs = [&](NodeId node) { return node < graph.ranks() && degree[node] == 1; };

  std::vector<uint32_t> vertex_of(graph.nodes());
  for (NodeId node = 0; node < graph.nodes(); ++node) {
    if (node < graph.ranks() ? hangs(node) : degree[node] == 0) continue;
    vertex_of[node] = vertices();
    members.push_back(1);
    if (node < graph.ranks()) access[node].vertex = device_vertices++;
  }
  for (CableId id = 0; id < cables.size(); ++id) {
    const Cable& cable = cables[id];
    if (cable.plane != Plane::kFabric) continue;
    if (hangs(cable.a)) {
      access[cable.a] = {vertex_of[cable.b], ForwardLink(id), cable.spec.latency};
    } else if (hangs(cable.b)) {
      access[cable.b] = {vertex_of[cable.a], ReverseOf(ForwardLink(id)), cable.spec.latency};
    } else {
      edges.push_back({vertex_of[cable.a], vertex_of[cable.b], id});
    }
  }
}

std::vector<sim::LinkId> SwitchGraph::Pool(const CableGraph& graph, std::span<const CableId> kept) {
  std::vector<bool> is_kept(graph.cables().size());
  for (const CableId cable : kept) is_kept[cable] = true;
  std::vector<uint64_t> colours(vertices());
  const auto set_apart = [&](uint32_t vertex) { colours[vertex] = vertex + 1; };
  for (const Access& way_in : access) set_apart(way_in.vertex);

  std::vector<uint64_t> kinds;
  for (const Edge& edge : edges) {
    const LinkSpec& spec = graph.cables()[edge.cable].spec;
    const uint64_t kind = sim::HashPair(std::bit_cast<uint64_t>(spec.bandwidth.bytes_per_second),
                                        static_cast<uint64_t>(spec.latency.ps));
    kinds.push_back(is_kept[edge.cable] ? sim::HashPair(kind, edge.cable) : kind);
    if (!is_kept[edge.cable]) continue;
    set_apart(edge.a);
    set_apart(edge.b);
  }
  if (!Refine(edges, kinds, colours)) return {};

  members.assign(Renumber(colours), 0);
  for (const uint64_t colour : colours) ++members[colour];
  for (Access& way_in : access) way_in.vertex = static_cast<uint32_t>(colours[way_in.vertex]);
  std::vector<Edge> bundles;
  std::vector<sim::LinkId> stand_ins(graph.cables().size());
  for (CableId cable = 0; cable < stand_ins.size(); ++cable) stand_ins[cable] = ForwardLink(cable);
  tsl::robin_map<uint64_t, size_t> place_of_bundle;
  for (size_t index = 0; index < edges.size(); ++index) {
    const auto a = static_cast<uint32_t>(colours[edges[index].a]);
    const auto b = static_cast<uint32_t>(colours[edges[index].b]);
    const uint64_t bundle = sim::HashPair(kinds[index], (uint64_t{std::min(a, b)} << 32U) | std::max(a, b));
    const auto [place, is_new] = place_of_bundle.try_emplace(bundle, bundles.size());
    if (is_new) {
      bundles.push_back({a, b, edges[index].cable});
    } else {
      const Edge& first = bundles[place->second];
      ++strands[first.cable];
      stand_ins[edges[index].cable] =
          first.a == a ? ForwardLink(first.cable) : ReverseOf(ForwardLink(first.cable));
    }
  }
  edges = std::move(bundles);
  return stand_ins;
}

}  // namespace hcclsim
