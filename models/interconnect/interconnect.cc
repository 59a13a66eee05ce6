#include "models/interconnect/interconnect.h"

#include <algorithm>

#include "models/interconnect/cut.h"

namespace hcclsim {

Interconnect::Interconnect(sim::Engine& engine, const ClusterSpec& cluster, NetworkKind network,
                           Duration patience)
    : cabling_(engine, cluster),
      background_(cabling_),
      transfers_(cabling_, background_, patience),
      jitter_(cabling_, cluster.seed),
      injector_(cabling_, transfers_, background_) {
  for (const FaultSpec& fault : cluster.faults) {
    has_outages_ |= fault.TakesDown();
    tracks_sends_ |= fault.TakesDown() || fault.Repeats() || fault.effect != FaultEffect::kRate;
    tracks_copies_ |= fault.Kills() || fault.Repeats();
  }
  const Bandwidth copy = cluster.chip.device.copy;
  for (size_t rank = 0; rank < cluster.ranks.size() && copy != Bandwidth::Unlimited(); ++rank)
    cabling_.memory_hops.push_back(cabling_.AddLink(copy));
  cabling_.network = (network == NetworkKind::kFlow ? sim::MakeFlowNetwork : sim::MakeStockNetwork)(
      engine, cabling_.capacities);
}

void Interconnect::Observe(FlowObserver& observer) {
  cabling_.observer = &observer;
  tracks_sends_ = true;
}

[[gnu::noinline]] void Interconnect::SendTracked(hccl::ConnectionId connection, Direction direction,
                                                 double bytes, sim::Callback done) {
  const Duration delay =
      jitter_.empty() || bytes == 0 ? Duration{} : jitter_.OfTransfer(connection, direction, bytes);
  transfers_.Send(connection, direction, bytes, delay, done);
}

void Interconnect::Burden(hccl::ConnectionId connection, Direction direction, double bytes) {
  tracks_sends_ ? transfers_.Send(connection, direction, bytes, {}, {})
                : Send(connection, direction, bytes, {this});
}

// The kernel of a device that dies may as well end, since nothing that follows it gets out.
Duration Interconnect::KernelTime(hccl::RankId rank, Duration work) const {
  const Duration time = timeline().TimeFor(FaultTimeline::DeviceOf(rank), cabling_.engine.now(), work);
  return time == Duration::Never() ? work : time;
}

std::optional<Duration> Interconnect::ComputeTime(hccl::RankId rank, Duration work) {
  if (work == Duration::Never()) return work;
  if (!jitter_.empty())
    work = std::min(work + jitter_.OfCompute(rank, work), Duration::Never() - Duration{1});
  const Duration time = timeline().TimeFor(FaultTimeline::DeviceOf(rank), cabling_.engine.now(), work);
  if (time < Duration::Never()) return time;
  doomed_.push_back(rank);
  return std::nullopt;
}

std::optional<Failure> Interconnect::Unreachable() const {
  if (std::optional<Failure> failure = transfers_.Unreachable()) return failure;
  for (const hccl::RankId rank : doomed_) {
    if (timeline().IsDead(rank, cabling_.engine.now())) return DeadDeviceFailure(cabling_, rank);
  }
  return std::nullopt;
}

}  // namespace hcclsim
