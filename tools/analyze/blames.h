#pragma once

#include <cstdint>
#include <vector>

#include "hccl_core/types/id_map.h"
#include "models/cluster/cluster_spec.h"
#include "models/interconnect/fault_timeline.h"
#include "tools/analyze/why.h"

namespace hcclsim {

using BlameId = uint32_t;

// Numbers the faults that cost time, each with the part that it cost it on, and puts them into words.
class Blames {
 public:
  static constexpr BlameId kJitter = 0;

  Blames(const ClusterSpec& cluster, const Topology& topology, const FaultTimeline& timeline);

  // Requires that a fault slowed the part between the two times.
  BlameId Of(FaultTimeline::Part part, Duration start, Duration end);
  // With no cost. Those of one server, or of one switch, are equal.
  Culprit CulpritOf(BlameId id) const;

 private:
  struct Blame {
    FaultTimeline::Part part = 0;
    const FaultSpec* fault = nullptr;
  };

  const ClusterSpec& cluster_;
  const Topology& topology_;
  const FaultTimeline& timeline_;
  std::vector<Blame> blames_ = {{}};
  hccl::IdMap<uint64_t, BlameId> ids_;
  std::vector<bool> whole_server_;  // By server: whether it has several NICs, and faults name them all.
};

}  // namespace hcclsim
