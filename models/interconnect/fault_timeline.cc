#include "models/interconnect/fault_timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace hcclsim {

void FaultTimeline::CountEdge(uint32_t& edges) {
  if (++edges <= kMaxEdges) return;
  throw sim::Unsupported(
      fmt::format("faults would start and stop more than {} times; give them an `until`, or a longer `every`",
                  kMaxEdges));
}

FaultTimeline::FaultTimeline(std::vector<FaultSpec> faults, const Topology& topology)
    : faults_(std::move(faults)), topology_(topology) {
  for (uint32_t index = 0; index < faults_.size(); ++index) {
    const FaultSpec& fault = faults_[index];
    if (fault.effect != FaultEffect::kRate) continue;
    for (const CableId cable : topology.CablesOfFault(index)) faults_of_[cable].push_back(index);
    if (fault.target != FaultTarget::kDevice) continue;
    for (const hccl::RankId rank : fault.numbers) faults_of_[DeviceOf(rank)].push_back(index);
  }
}

std::span<const uint32_t> FaultTimeline::FaultsOf(Part part) const {
  const auto found = faults_of_.find(part);
  return found == faults_of_.end() ? std::span<const uint32_t>() : found->second;
}

const FaultSpec* FaultTimeline::Holding(Part part, Duration time) const {
  const auto precedence = [](const FaultSpec& fault) {
    return std::tuple(fault.Kills(), fault.TakesDown(), fault.at);
  };
  const FaultSpec* holding = nullptr;
  for (const uint32_t index : FaultsOf(part)) {
    const FaultSpec& fault = faults_[index];
    if (fault.HoldsAt(time) && (holding == nullptr || precedence(fault) >= precedence(*holding)))
      holding = &fault;
  }
  return holding;
}

double FaultTimeline::Level(Part part, Duration time) const {
  const FaultSpec* fault = Holding(part, time);
  if (fault == nullptr) return 1;
  return part < kMaxCables ? fault->FractionOf(topology_.capacities()[ForwardLink(part)]) : fault->fraction;
}

Duration FaultTimeline::NextEdge(Part part, Duration time) const {
  Duration next = Duration::Never();
  for (const uint32_t index : FaultsOf(part)) next = std::min(next, faults_[index].NextEdge(time));
  return next;
}

const FaultSpec* FaultTimeline::Worst(Part part, Duration start, Duration end) const {
  Duration worst = start;
  for (Duration time = start; time < end; time = NextEdge(part, time)) {
    if (Level(part, time) < Level(part, worst)) worst = time;
  }
  return Holding(part, worst);
}

Duration FaultTimeline::Integrate(Part part, Duration start, Duration end) const {
  double work = 0;
  for (uint32_t edges = 0; start < end; CountEdge(edges)) {
    const Duration next = std::min(end, NextEdge(part, start));
    work += Level(part, start) * static_cast<double>((next - start).ps);
    start = next;
  }
  return Duration::FromPicoseconds(work);
}

Duration FaultTimeline::TimeFor(Part part, Duration start, Duration work) const {
  if (!Concerns(part)) return work;
  auto left = static_cast<double>(work.ps);
  uint32_t edges = 0;
  for (Duration time = start; time < Duration::Never(); CountEdge(edges)) {
    const double level = Level(part, time);
    const Duration next = NextEdge(part, time);
    const double possible = level * static_cast<double>((next - time).ps);
    if (level > 0 && (left <= possible || next == Duration::Never()))
      return std::min(time - start + Duration::FromPicoseconds(left / level),
                      Duration::Never() - Duration{1});
    left -= possible;
    time = next;
  }
  return Duration::Never();
}

}  // namespace hcclsim
