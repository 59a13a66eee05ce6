#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "models/cluster/cluster_spec.h"
#include "models/interconnect/connections.h"
#include "models/interconnect/network_kind.h"
#include "models/outcome.h"
#include "models/topology/topology.h"
#include "sim/network.h"

namespace hcclsim {

// Moves bytes over connections and inside devices, while the cluster's faults come and go.
class Interconnect final : sim::Handler {
 public:
  // A transfer that finds no path for `patience` stops the engine. Throws SpecError.
  Interconnect(sim::Engine& engine, const ClusterSpec& cluster, NetworkKind network, Duration patience);

  Connections& connections() { return connections_; }
  const Topology& topology() const { return topology_; }

  // The caller has waited out the path's latency. With no path, the transfer waits for one.
  void Send(hccl::ConnectionId connection, Direction direction, double bytes, sim::Callback done) {
    if (has_outages_) {
      SendAroundOutages({connection, direction, bytes, done});
    } else {
      network_->Start(connections_.PathOf(connection, direction).Hops(), bytes, done);
    }
  }
  // Loads a path with bytes that nobody waits for.
  void Burden(hccl::ConnectionId connection, Direction direction, double bytes);
  // Whether a notify would get through now.
  bool IsUp(hccl::ConnectionId connection) {
    return !has_outages_ || connections_.PathOf(connection, Direction::kOut).IsUp();
  }
  // Requires a chip whose copy rate is finite.
  void CopyInside(hccl::RankId rank, double bytes, sim::Callback done) {
    network_->Start({&memory_hops_[rank], 1}, bytes, done);
  }

  // Set while some transfer has no path.
  std::optional<Failure> Unreachable() const;

 private:
  struct Transfer {
    hccl::ConnectionId connection = 0;
    Direction direction = Direction::kOut;
    double bytes = 0;
    sim::Callback done;
    const sim::Hop* hops = nullptr;  // Null while it has no path.
    sim::FlowId flow = 0;
    Duration stalled_at = Duration::Never();
  };

  void Handle(uint32_t tag) override;
  void ApplyFaultsOf(CableId cable);
  void SendAroundOutages(const Transfer& transfer);
  void Reroute(uint32_t slot);

  sim::Engine& engine_;
  std::vector<FaultSpec> faults_;
  Duration patience_;
  Topology topology_;
  Connections connections_;
  std::vector<sim::Hop> memory_hops_;
  std::unique_ptr<sim::Network> network_;
  // Transfers are tracked only where a cable can go down under them.
  bool has_outages_ = false;
  std::vector<Transfer> transfers_;
  std::vector<uint32_t> free_slots_;
  std::vector<CableId> cables_down_;
  bool reroute_pending_ = false;
};

}  // namespace hcclsim
