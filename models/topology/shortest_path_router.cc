#include "models/topology/shortest_path_router.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "sim/random.h"

namespace hcclsim {
namespace {

using Distances = std::vector<uint32_t>;

constexpr uint32_t kUnreached = 0xFFFFFFFF;
constexpr size_t kMaxCachedDistances = size_t{1} << 26U;
// Smaller shares than one in this many would be lost in the rounding of a link's load.
constexpr double kMaxSprayedPaths = 1e9;

class ShortestPathRouter final : public Router {
 public:
  ShortestPathRouter(const CableGraph& graph, SwitchGraph switches, Routing routing, uint64_t seed)
      : graph_(graph),
        switches_(std::move(switches)),
        adjacency_(switches_.vertices(), switches_.edges),
        routing_(routing),
        seed_(seed),
        first_forwarder_(switches_.device_vertices),
        table_of_(switches_.vertices()),
        visits_(switches_.vertices()) {
    if (first_forwarder_ > 0 && !SwitchesReachEveryDevice()) first_forwarder_ = 0;
  }

  std::optional<Duration> Route(hccl::RankId from, hccl::RankId to, uint64_t flow_key,
                                std::vector<sim::Hop>& hops) override {
    const SwitchGraph::Access& in = switches_.access[from];
    const SwitchGraph::Access& out = switches_.access[to];
    if (IsCut(in) || IsCut(out)) return std::nullopt;
    Duration latency = in.latency + out.latency;
    if (in.link != SwitchGraph::kNoLink) hops.push_back({in.link});
    if (in.vertex != out.vertex) {
      const Target target = {out.vertex, DistancesToNeighboursOf(out.vertex)};
      if (target.distances[in.vertex] == kUnreached) return std::nullopt;
      const uint64_t pair = (uint64_t{from} << 32U) | to;
      Extend(latency,
             routing_ == Routing::kSpray
                 ? Spray(in.vertex, target, hops)
                 : Hash(in.vertex, target, sim::HashPair(sim::HashPair(seed_, flow_key), pair), hops));
    }
    if (out.link != SwitchGraph::kNoLink) hops.push_back({ReverseOf(out.link)});
    return latency;
  }

  void ForgetRoutes() override {
    if (tables_.empty()) return;
    tables_.clear();
    std::ranges::fill(table_of_, nullptr);
  }

 private:
  struct Target {
    uint32_t vertex;
    const Distances& distances;
  };

  // What a sprayed route knows of a vertex. Paths are counted for one of the switches that it stands for.
  struct Visit {
    double paths_from_source = 0;
    double paths_to_target = 0;
    Duration latency;
  };

  struct Step {
    uint32_t from;
    Port port;
  };

  static void Extend(Duration& latency, Duration more) {
    latency = std::min(std::min(latency, Duration::Never()) + more, Duration::Never());
  }

  bool IsUp(sim::LinkId link) const { return !graph_.IsDown(CableOf(link)); }
  bool IsCut(const SwitchGraph::Access& access) const {
    return access.link != SwitchGraph::kNoLink && !IsUp(access.link);
  }
  Duration LatencyOf(sim::LinkId link) const { return graph_.cables()[CableOf(link)].spec.latency; }

  Distances DistancesFrom(std::vector<uint32_t> queue) const {
    Distances distances(switches_.vertices(), kUnreached);
    for (const uint32_t vertex : queue) distances[vertex] = 0;
    for (size_t next = 0; next < queue.size(); ++next) {
      const uint32_t vertex = queue[next];
      if (vertex < first_forwarder_) continue;
      for (const Port& port : adjacency_.Of(vertex)) {
        if (distances[port.peer] != kUnreached || !IsUp(port.link)) continue;
        distances[port.peer] = distances[vertex] + 1;
        queue.push_back(port.peer);
      }
    }
    return distances;
  }

  // Such a network would hold one of the first device's switches.
  bool SwitchesReachEveryDevice() const {
    const uint32_t first = switches_.access.front().vertex;
    const auto reaches_all = [&](uint32_t start) {
      const Distances distances = DistancesFrom({start});
      return std::ranges::none_of(switches_.access,
                                  [&](const auto& access) { return distances[access.vertex] == kUnreached; });
    };
    if (first >= first_forwarder_) return reaches_all(first);
    return std::ranges::any_of(adjacency_.Of(first), reaches_all, &Port::peer);
  }

  // Measuring to the neighbours lets all the leaves under the same spines share one table.
  const Distances& DistancesToNeighboursOf(uint32_t vertex) {
    if (table_of_[vertex] != nullptr) return *table_of_[vertex];
    if (tables_.size() * switches_.vertices() > kMaxCachedDistances) ForgetRoutes();
    std::vector<uint32_t> neighbours;
    for (const Port& port : adjacency_.Of(vertex)) {
      if (IsUp(port.link)) neighbours.push_back(port.peer);
    }
    const auto [table, is_new] = tables_.try_emplace(neighbours);
    if (is_new) table->second = DistancesFrom(neighbours);
    table_of_[vertex] = &table->second;
    return table->second;
  }

  template <typename Visitor>
  void ForEachWayOn(uint32_t vertex, const Target& target, Visitor visit) const {
    const uint32_t distance = target.distances[vertex];
    if (distance == 0) {
      // The target has far fewer ports than a spine does.
      for (const Port& port : adjacency_.Of(target.vertex)) {
        if (port.peer == vertex && IsUp(port.link)) visit(Port{target.vertex, ReverseOf(port.link)});
      }
      return;
    }
    for (const Port& port : adjacency_.Of(vertex)) {
      if (target.distances[port.peer] == distance - 1 && port.peer >= first_forwarder_ && IsUp(port.link)) {
        visit(port);
      }
    }
  }

  // Rendezvous hashing: each switch takes its port with the highest score, so losing another moves nothing.
  Duration Hash(uint32_t vertex, const Target& target, uint64_t flow, std::vector<sim::Hop>& hops) const {
    Duration latency;
    while (vertex != target.vertex) {
      Port best;
      uint64_t best_score = 0;
      ForEachWayOn(vertex, target, [&](Port port) {
        const uint64_t score = sim::Scramble(flow + (port.link * sim::kGoldenGamma));
        if (score >= best_score) std::tie(best, best_score) = std::pair(port, score);
      });
      hops.push_back({best.link});
      Extend(latency, LatencyOf(best.link));
      vertex = best.peer;
    }
    return latency;
  }

  // The cables of `step` that one switch of `vertex` has.
  double CablesPerSwitch(const Step& step, uint32_t vertex) const {
    return static_cast<double>(switches_.strands[CableOf(step.port.link)]) / switches_.members[vertex];
  }

  // Lists the cables of all the shortest paths in `steps_`, nearest first.
  void CountPathsFrom(uint32_t source, const Target& target) {
    steps_.clear();
    reached_.assign(1, source);
    visits_[source].paths_from_source = 1;
    for (size_t next = 0; reached_[next] != target.vertex; ++next) {
      const uint32_t vertex = reached_[next];
      ForEachWayOn(vertex, target, [&](Port port) {
        Visit& peer = visits_[port.peer];
        if (peer.paths_from_source == 0) reached_.push_back(port.peer);
        const Step& step = steps_.emplace_back(Step{vertex, port});
        peer.paths_from_source += visits_[vertex].paths_from_source * CablesPerSwitch(step, port.peer);
        Duration latency = visits_[vertex].latency;
        Extend(latency, LatencyOf(port.link));
        peer.latency = std::max(peer.latency, latency);
      });
    }
  }

  // Returns the latency of the slowest path.
  Duration Spray(uint32_t source, const Target& target, std::vector<sim::Hop>& hops) {
    CountPathsFrom(source, target);
    visits_[target.vertex].paths_to_target = 1;
    for (const Step& step : steps_ | std::views::reverse) {
      visits_[step.from].paths_to_target +=
          visits_[step.port.peer].paths_to_target * CablesPerSwitch(step, step.from);
    }
    const Visit end = visits_[target.vertex];
    for (const Step& step : steps_) {
      const double paths = visits_[step.from].paths_from_source * switches_.strands[CableOf(step.port.link)] *
                           visits_[step.port.peer].paths_to_target;
      hops.push_back({step.port.link, static_cast<float>(paths / end.paths_from_source)});
    }
    for (const uint32_t vertex : reached_) visits_[vertex] = {};
    if (end.paths_from_source > kMaxSprayedPaths) {
      throw sim::Unsupported("a transfer would be sprayed over more than a billion paths; use routing: ecmp");
    }
    return end.latency;
  }

  const CableGraph& graph_;
  SwitchGraph switches_;
  Adjacency adjacency_;
  Routing routing_;
  uint64_t seed_;
  uint32_t first_forwarder_;
  std::map<std::vector<uint32_t>, Distances> tables_;  // By the vertices at distance 0.
  std::vector<const Distances*> table_of_;             // By target.
  std::vector<Visit> visits_;                          // By vertex; all zero between routes.
  std::vector<uint32_t> reached_;
  std::vector<Step> steps_;
};

}  // namespace

std::unique_ptr<Router> MakeShortestPathRouter(const CableGraph& graph, SwitchGraph switches, Routing routing,
                                               uint64_t seed) {
  return std::make_unique<ShortestPathRouter>(graph, std::move(switches), routing, seed);
}

}  // namespace hcclsim
