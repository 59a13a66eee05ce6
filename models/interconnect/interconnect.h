#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/cluster/cluster_spec.h"
#include "models/interconnect/background_traffic.h"
#include "models/interconnect/cabling.h"
#include "models/interconnect/fault_injector.h"
#include "models/interconnect/jitter.h"
#include "models/interconnect/network_kind.h"
#include "models/interconnect/tracked_transfers.h"
#include "models/outcome.h"

namespace hcclsim {

// Moves bytes over connections and inside devices. They go straight to the network unless a fault or an
// observer has to follow them.
class Interconnect final : sim::Handler {
 public:
  // A transfer that finds no path for `patience` stops the engine. Throws SpecError.
  Interconnect(sim::Engine& engine, const ClusterSpec& cluster, NetworkKind network, Duration patience);

  Connections& connections() { return cabling_.connections; }
  const Topology& topology() const { return cabling_.topology; }
  const FaultTimeline& timeline() const { return cabling_.timeline; }
  // Replaces any earlier one. Requires that nothing is moving.
  void Observe(FlowObserver& observer);

  // The caller has waited out the path's latency. With no path, the transfer waits for one.
  void Send(hccl::ConnectionId connection, Direction direction, double bytes, sim::Callback done) {
    if (tracks_sends_) [[unlikely]] {
      SendTracked(connection, direction, bytes, done);
    } else {
      cabling_.network->Start(connections().PathOf(connection, direction).Hops(), bytes, done);
    }
  }
  // Loads a path with bytes that nobody waits for.
  void Burden(hccl::ConnectionId connection, Direction direction, double bytes);
  // Whether a notify would get through now.
  bool IsUp(hccl::ConnectionId connection) {
    return !has_outages_ || connections().PathOf(connection, Direction::kOut).IsUp();
  }
  // Requires a chip whose copy rate is finite.
  void CopyInside(hccl::RankId rank, double bytes, sim::Callback done) {
    if (tracks_copies_) [[unlikely]] {
      transfers_.CopyInside(rank, bytes, done);
    } else {
      cabling_.network->Start({&cabling_.memory_hops[rank], 1}, bytes, done);
    }
  }

  // How long the rank's device takes, from now, for a reduce kernel of `work` at its normal speed.
  Duration KernelTime(hccl::RankId rank, Duration work) const;
  // The same for a compute step; nothing if the device dies first.
  std::optional<Duration> ComputeTime(hccl::RankId rank, Duration work);

  // Set while some transfer has no path, or a dead device has work left.
  std::optional<Failure> Unreachable() const;

 private:
  void Handle(uint32_t /*tag*/) override {}
  void SendTracked(hccl::ConnectionId connection, Direction direction, double bytes, sim::Callback done);

  bool has_outages_ = false;
  bool tracks_sends_ = false;
  bool tracks_copies_ = false;
  Cabling cabling_;
  BackgroundTraffic background_;
  TrackedTransfers transfers_;
  Jitter jitter_;
  FaultInjector injector_;
  std::vector<hccl::RankId> doomed_;  // Their compute steps outlast their devices.
};

}  // namespace hcclsim
