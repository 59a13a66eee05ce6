#pragma once

#include <memory>
#include <vector>

#include "models/interconnect/connections.h"
#include "models/interconnect/fault_timeline.h"
#include "models/interconnect/flow_observer.h"
#include "models/topology/topology.h"
#include "sim/network.h"

namespace hcclsim {

// What the parts of the interconnect share: the cables, their faults, and the network that shares them out.
struct Cabling {
  // Throws SpecError.
  Cabling(sim::Engine& clock, const ClusterSpec& cluster)
      : engine(clock),
        topology(cluster),
        connections(topology),
        timeline(cluster.faults, topology),
        capacities(topology.capacities()) {}

  // A capacity that is no cable. Requires that the network is not yet made.
  sim::Hop AddLink(Bandwidth capacity) {
    capacities.push_back(capacity);
    return {static_cast<sim::LinkId>(capacities.size() - 1)};
  }

  sim::Engine& engine;
  Topology topology;
  Connections connections;
  FaultTimeline timeline;
  std::vector<Bandwidth> capacities;  // The normal ones, by sim::LinkId.
  std::vector<sim::Hop> memory_hops;  // By rank; none if copies take no time.
  std::unique_ptr<sim::Network> network;
  FlowObserver* observer = nullptr;
};

}  // namespace hcclsim
