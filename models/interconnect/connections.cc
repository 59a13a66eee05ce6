#include "models/interconnect/connections.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace hcclsim {
namespace {

constexpr size_t kFirstBlockHops = 256;
constexpr size_t kLargestBlockHops = 1 << 16;

}  // namespace

hccl::ConnectionId Connections::Add(hccl::RankId rank, hccl::RankId peer, bool wired, uint32_t number,
                                    uint32_t count) {
  // A server whose own wiring does not join the two falls back on its NICs, as a topology file may ask.
  const Plane plane = wired && topology_.AreWired(rank, peer) ? Plane::kWiring : Plane::kFabric;
  const auto first = static_cast<hccl::ConnectionId>(connections_.size());
  for (uint32_t i = 0; i < count; ++i) connections_.push_back({rank, peer, number + i, plane});
  return first;
}

void Connections::ForgetRoutes() {
  for (Connection& connection : connections_) {
    for (Path& path : connection.paths) path.known = false;
  }
}

void Connections::Route(const Connection& connection, Direction direction, Path& path) {
  const std::optional<PathInfo> info =
      topology_.FindRoute(connection.Sender(direction), connection.Receiver(direction), connection.plane,
                          connection.number, route_);
  path.known = true;
  if (!info) {
    path.hop_count = 0;
    return;
  }
  path.latency = info->latency;
  path.type = info->type;
  if (std::ranges::equal(route_, path.Hops())) return;
  if (route_.size() > std::numeric_limits<uint16_t>::max()) {
    throw sim::Unsupported(fmt::format("a route over {} links passes the limit of 65535", route_.size()));
  }
  // A block never grows, since flows point into it.
  if (hop_blocks_.empty() || hop_blocks_.back().size() + route_.size() > hop_blocks_.back().capacity()) {
    const size_t wanted = hop_blocks_.empty()
                              ? kFirstBlockHops
                              : std::min(2 * hop_blocks_.back().capacity(), kLargestBlockHops);
    hop_blocks_.emplace_back().reserve(std::max(wanted, route_.size()));
  }
  std::vector<sim::Hop>& block = hop_blocks_.back();
  path.first_hop = block.data() + block.size();
  path.hop_count = static_cast<uint16_t>(route_.size());
  block.insert(block.end(), route_.begin(), route_.end());
}

}  // namespace hcclsim
