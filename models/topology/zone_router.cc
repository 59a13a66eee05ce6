#include "models/topology/zone_router.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "models/topology/shortest_path_router.h"

namespace hcclsim {
namespace {

// A question to SimGrid's process costs about as much as this many routes.
constexpr uint32_t kRoutesPerQuestion = 16;

}  // namespace

ZoneRouter::ZoneRouter(std::unique_ptr<sim::Zone> zone, ZoneLayout layout, const CableGraph& graph,
                       uint64_t seed)
    : zone_(std::move(zone)),
      layout_(std::move(layout)),
      graph_(graph),
      seed_(seed),
      hosts_in_use_(std::ranges::max(layout_.host_of) + 1),
      known_(hosts_in_use_) {}

const sim::ZoneRoute& ZoneRouter::Lookup(uint32_t from, uint32_t to) {
  std::map<uint32_t, sim::ZoneRoute>& row = known_[from];
  if (!row.contains(to)) {
    // A platform file may lack routes that the job never needs.
    const bool all = graph_.labels().empty() && row.size() * kRoutesPerQuestion > hosts_in_use_;
    uint32_t host = all ? 0 : to;
    for (sim::ZoneRoute& route : zone_->Routes(from, host, all ? hosts_in_use_ - 1 : to)) {
      row[host++] = std::move(route);
    }
  }
  return row[to];
}

// Appends the shared links to `hops`, and the others to `fat_pipes`.
Duration ZoneRouter::Follow(const sim::ZoneRoute& route, std::vector<sim::Hop>& hops,
                            std::vector<CableId>& fat_pipes) const {
  Duration latency = route.more_latency;
  for (const sim::LinkId zone_link : route.links) {
    const CableId cable = layout_.cable_of[CableOf(zone_link)];
    latency = std::min(latency + graph_.cables()[cable].spec.latency, Duration::Never());
    const sim::LinkId link = ForwardLink(cable) + (zone_link % 2);
    // Only the routes of a file can cross a link twice.
    const auto again = graph_.labels().empty() ? hops.end() : std::ranges::find(hops, link, &sim::Hop::link);
    if (zone_->cables()[CableOf(zone_link)].is_fat_pipe) {
      fat_pipes.push_back(cable);
    } else if (again != hops.end()) {
      ++again->share;
    } else {
      hops.push_back({link});
    }
  }
  return latency;
}

// A fat pipe changes nothing but the latency as long as a shared link of the route is no faster.
void ZoneRouter::CheckFatPipes(const std::vector<CableId>& fat_pipes,
                               const std::vector<sim::Hop>& hops) const {
  const auto rate = [&](CableId cable) { return graph_.cables()[cable].spec.bandwidth; };
  for (const CableId pipe : fat_pipes) {
    if (std::ranges::any_of(hops, [&](const sim::Hop& hop) { return rate(CableOf(hop.link)) <= rate(pipe); }))
      continue;
    throw sim::Unsupported(
        fmt::format("the FATPIPE link '{}' is the slowest of its route, and a limit for each "
                    "transfer is not modelled; make it SHARED",
                    graph_.labels().at(pipe)));
  }
}

std::optional<Duration> ZoneRouter::Route(hccl::RankId from, hccl::RankId to, uint64_t flow_key,
                                          std::vector<sim::Hop>& hops) {
  const std::optional<CableId> nic = layout_.first_nic_cable;
  if (nic && (graph_.IsDown(*nic + from) || graph_.IsDown(*nic + to))) return std::nullopt;
  if (nic) hops.push_back({ForwardLink(*nic + from)});
  std::vector<CableId> fat_pipes;
  Duration latency = Follow(Lookup(layout_.host_of[from], layout_.host_of[to]), hops, fat_pipes);
  if (nic) {
    hops.push_back({ReverseOf(ForwardLink(*nic + to))});
    latency += graph_.cables()[*nic].spec.latency * 2;
  }
  CheckFatPipes(fat_pipes, hops);
  if (hops.empty()) {
    throw sim::Unsupported(
        fmt::format("the platform file's route from rank{} to rank{} has no link", from, to));
  }

  const auto cut =
      std::ranges::find_if(hops, [&](const sim::Hop& hop) { return graph_.IsDown(CableOf(hop.link)); });
  if (cut == hops.end()) return latency;
  if (!graph_.labels().empty()) {
    throw sim::Unsupported(
        fmt::format("rank{} to rank{} cannot be rerouted around '{}': a platform file's routes "
                    "are fixed; slow the link instead, or use kind: graph",
                    from, to, graph_.labels().at(CableOf(cut->link))));
  }
  if (!detours_) detours_ = MakeShortestPathRouter(graph_, SwitchGraph(graph_), Routing::kEcmp, seed_);
  hops.clear();
  return detours_->Route(from, to, flow_key, hops);
}

void ZoneRouter::ForgetRoutes() {
  if (detours_) detours_->ForgetRoutes();
}

}  // namespace hcclsim
