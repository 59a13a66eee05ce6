#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "hccl_core/platform/task.h"
#include "models/topology/topology.h"

namespace hcclsim {

// Which way data moves, as the connection's own rank sees it.
enum class Direction : uint8_t { kOut, kIn };

inline Direction DirectionOf(const hccl::Task& task) {
  return hccl::ReadsPeer(task.kind) ? Direction::kIn : Direction::kOut;
}

struct Path {
  const sim::Hop* first_hop = nullptr;
  Duration latency;
  uint16_t hop_count = 0;
  LinkType type = LinkType::kRoce;
  bool known = false;

  bool IsUp() const { return hop_count > 0; }
  std::span<const sim::Hop> Hops() const { return {first_hop, hop_count}; }
};

struct Connection {
  hccl::RankId rank = 0;
  hccl::RankId peer = 0;
  // Tells the queue pairs of one pair of ranks apart when ECMP hashes them.
  uint32_t number = 0;
  Plane plane = Plane::kFabric;
  std::array<Path, 2> paths;  // By Direction.

  hccl::RankId Sender(Direction direction) const { return direction == Direction::kOut ? rank : peer; }
  hccl::RankId Receiver(Direction direction) const { return direction == Direction::kOut ? peer : rank; }
};

// The ends that ranks hold of their paths to each other. A route is found when it is first needed.
class Connections {
 public:
  explicit Connections(Topology& topology) : topology_(topology) {}

  // `number` is the first connection's; returns its id.
  hccl::ConnectionId Add(hccl::RankId rank, hccl::RankId peer, bool wired, uint32_t number, uint32_t count);
  size_t size() const { return connections_.size(); }
  const Connection& operator[](hccl::ConnectionId id) const { return connections_[id]; }

  // The hops stay valid for good; the reference, until the next Add().
  const Path& PathOf(hccl::ConnectionId id, Direction direction) {
    Path& path = connections_[id].paths[static_cast<size_t>(direction)];
    if (!path.known) Route(connections_[id], direction, path);
    return path;
  }
  // A cable has gone down or come up.
  void ForgetRoutes();

 private:
  void Route(const Connection& connection, Direction direction, Path& path);

  Topology& topology_;
  std::vector<Connection> connections_;
  std::vector<std::vector<sim::Hop>> hop_blocks_;
  std::vector<sim::Hop> route_;
};

}  // namespace hcclsim
