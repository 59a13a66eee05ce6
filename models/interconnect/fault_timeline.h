#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hccl_core/types/id_map.h"
#include "models/cluster/fault_spec.h"
#include "models/topology/topology.h"

namespace hcclsim {

// How fast each cable and device runs at any moment. It has no state, so it answers for the past as well.
class FaultTimeline {
 public:
  // A cable, or what DeviceOf() gives.
  using Part = uint32_t;
  static constexpr Part DeviceOf(hccl::RankId rank) { return kMaxCables + rank; }
  // The starts and stops of repeating faults that a run may step through.
  static constexpr uint32_t kMaxEdges = uint32_t{1} << 22U;
  // Counts one more, and throws sim::Unsupported past the limit.
  static void CountEdge(uint32_t& edges);

  FaultTimeline(std::vector<FaultSpec> faults, const Topology& topology);

  const std::vector<FaultSpec>& faults() const { return faults_; }
  bool Concerns(Part part) const { return !faults_of_.empty() && faults_of_.contains(part); }

  // The fault that sets the part's rate, or null. Of several, one that takes it down wins, and then the one
  // that began last.
  const FaultSpec* Holding(Part part, Duration time) const;
  // The one that slows it most between two times, or null.
  const FaultSpec* Worst(Part part, Duration start, Duration end) const;
  // Its rate over its normal rate.
  double Level(Part part, Duration time) const;
  bool IsDead(hccl::RankId rank, Duration time) const { return Level(DeviceOf(rank), time) == 0; }
  // How long the part would need at its normal rate for what it can do from `start` to `end`.
  Duration WorkDone(Part part, Duration start, Duration end) const {
    return Concerns(part) ? Integrate(part, start, end) : end - start;
  }
  // The inverse: how long it takes from `start` for `work`, or Never().
  Duration TimeFor(Part part, Duration start, Duration work) const;

 private:
  std::span<const uint32_t> FaultsOf(Part part) const;
  Duration Integrate(Part part, Duration start, Duration end) const;
  Duration NextEdge(Part part, Duration time) const;

  std::vector<FaultSpec> faults_;
  const Topology& topology_;
  hccl::IdMap<Part, std::vector<uint32_t>> faults_of_;  // Those that change its rate.
};

}  // namespace hcclsim
