#include "models/topology/bisection.h"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>
#include <vector>

#include "models/topology/adjacency.h"

namespace hcclsim {
namespace {

constexpr uint32_t kSource = 0;
constexpr uint32_t kSink = 1;
constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// Dinic's algorithm. Arcs are numbered as links are, so that one's reverse is its residual arc.
class MaxFlow {
 public:
  void Join(uint32_t a, uint32_t b, double forward, double backward) {
    edges_.push_back({a, b, static_cast<CableId>(edges_.size())});
    spare_.insert(spare_.end(), {forward, backward});
    vertices_ = std::max({vertices_, a + 1, b + 1});
  }

  double Solve() {
    const Adjacency adjacency(vertices_, edges_);
    double total = 0;
    while (FindLevels(adjacency)) total += Saturate(adjacency);
    return total;
  }

 private:
  bool FindLevels(const Adjacency& adjacency) {
    levels_.assign(vertices_, 0);
    levels_[kSource] = 1;
    std::vector<uint32_t> queue = {kSource};
    for (size_t next = 0; next < queue.size(); ++next) {
      for (const Port& port : adjacency.Of(queue[next])) {
        if (levels_[port.peer] != 0 || spare_[port.link] <= 0) continue;
        levels_[port.peer] = levels_[queue[next]] + 1;
        queue.push_back(port.peer);
      }
    }
    return levels_[kSink] != 0;
  }

  // Fills paths that go one level down at each step, until none is left.
  double Saturate(const Adjacency& adjacency) {
    std::vector<uint32_t> tried(vertices_);
    std::vector<Port> path;
    double total = 0;
    while (true) {
      const uint32_t vertex = path.empty() ? kSource : path.back().peer;
      if (vertex == kSink) {
        total += Fill(std::exchange(path, {}));
      } else if (tried[vertex] < adjacency.Of(vertex).size()) {
        const Port port = adjacency.Of(vertex)[tried[vertex]];
        if (levels_[port.peer] == levels_[vertex] + 1 && spare_[port.link] > 0) {
          path.push_back(port);
        } else {
          ++tried[vertex];
        }
      } else if (vertex == kSource) {
        return total;
      } else {
        levels_[vertex] = 0;
        path.pop_back();
      }
    }
  }

  double Fill(const std::vector<Port>& path) {
    double flow = kUnlimited;
    for (const Port& port : path) flow = std::min(flow, spare_[port.link]);
    for (const Port& port : path) {
      spare_[port.link] -= flow;
      spare_[ReverseOf(port.link)] += flow;
    }
    return flow;
  }

  uint32_t vertices_ = 2;
  std::vector<Edge> edges_;
  std::vector<double> spare_;  // By arc.
  std::vector<uint32_t> levels_;
};

double ByCables(const CableGraph& graph, Plane plane) {
  const auto vertex = [&](NodeId node) {
    if (node >= graph.ranks()) return node - graph.ranks() + 2;
    return node < graph.ranks() / 2 ? kSource : kSink;
  };
  MaxFlow flow;
  for (const Cable& cable : graph.cables()) {
    const double rate = cable.spec.bandwidth.bytes_per_second;
    if (cable.plane == plane) flow.Join(vertex(cable.a), vertex(cable.b), rate, rate);
  }
  return flow.Solve();
}

// A link is an arc between two vertices of its own, and leads to the links that follow it on some route.
double ByRoutes(Topology& topology) {
  const auto entrance = [](sim::LinkId link) { return (2 * link) + 2; };
  MaxFlow flow;
  for (sim::LinkId link = 0; link < topology.capacities().size(); ++link) {
    flow.Join(entrance(link), entrance(link) + 1, topology.capacities()[link].bytes_per_second, 0);
  }
  const uint32_t ranks = topology.graph().ranks();
  std::set<std::pair<uint32_t, uint32_t>> turns;
  std::vector<sim::Hop> hops;
  for (hccl::RankId from = 0; from < ranks / 2; ++from) {
    for (hccl::RankId to = ranks / 2; to < ranks; ++to) {
      if (!topology.FindRoute(from, to, Plane::kFabric, 0, hops)) continue;
      uint32_t last = kSource;
      for (const sim::Hop& hop : hops)
        turns.emplace(std::exchange(last, entrance(hop.link) + 1), entrance(hop.link));
      turns.emplace(last, kSink);
    }
  }
  for (const auto& [from, to] : turns) flow.Join(from, to, kUnlimited, 0);
  return flow.Solve();
}

}  // namespace

std::optional<Bandwidth> BisectionBandwidth(Topology& topology, Plane plane) {
  const CableGraph& graph = topology.graph();
  if (plane == Plane::kWiring || graph.labels().empty()) return Bandwidth{ByCables(graph, plane)};
  if (graph.ranks() > kMaxRanksToBisectByRoutes) return std::nullopt;
  return Bandwidth{ByRoutes(topology)};
}

}  // namespace hcclsim
