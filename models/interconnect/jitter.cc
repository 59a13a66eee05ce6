#include "models/interconnect/jitter.h"

#include <algorithm>

#include "sim/random.h"

namespace hcclsim {

Jitter::Jitter(Cabling& cabling, uint64_t seed) : cabling_(cabling), seed_(seed) {
  for (uint32_t index = 0; index < cabling.timeline.faults().size(); ++index) {
    if (cabling.timeline.faults()[index].effect == FaultEffect::kJitter) faults_.push_back(index);
  }
}

template <typename Applies>
Duration Jitter::Draw(uint64_t who, Duration undisturbed, const Applies& applies) {
  sim::Random random(sim::HashPair(sim::HashPair(seed_, who), draws_[who]++));
  Duration delay;
  for (const uint32_t index : faults_) {
    const FaultSpec& fault = cabling_.timeline.faults()[index];
    const double draw = random.Fraction();
    if (!fault.HoldsAt(cabling_.engine.now())) continue;
    if (fault.target != FaultTarget::kEverything && !applies(fault, index)) continue;
    const double most = fault.delay ? static_cast<double>(fault.delay->ps)
                                    : fault.fraction * static_cast<double>(undisturbed.ps);
    delay = std::min(delay + Duration::FromPicoseconds(draw * most), Duration::Never());
  }
  return delay;
}

Duration Jitter::OfTransfer(hccl::ConnectionId id, Direction direction, double bytes) {
  const std::span<const sim::Hop> hops = cabling_.connections.PathOf(id, direction).Hops();
  const Connection& connection = cabling_.connections[id];
  const uint64_t who =
      sim::HashPair((uint64_t{connection.rank} << 32U) | connection.number, static_cast<uint64_t>(direction));
  return Draw(who, sim::LoneRate(cabling_.capacities, hops).TimeFor(bytes),
              [&](const FaultSpec& /*fault*/, size_t index) {
                return std::ranges::any_of(hops, [&](const sim::Hop& hop) {
                  return std::ranges::binary_search(cabling_.topology.CablesOfFault(index),
                                                    CableOf(hop.link));
                });
              });
}

Duration Jitter::OfCompute(hccl::RankId rank, Duration work) {
  return Draw(rank, work, [&](const FaultSpec& fault, size_t /*index*/) {
    return fault.target == FaultTarget::kDevice && std::ranges::binary_search(fault.numbers, rank);
  });
}

}  // namespace hcclsim
