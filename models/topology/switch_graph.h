#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/topology/adjacency.h"
#include "models/topology/cable_graph.h"

namespace hcclsim {

// The part of a fabric in which there is a choice of way. A device with a single cable to a switch hangs on
// that switch's vertex; any other device is a vertex itself, and those come first.
struct SwitchGraph {
  static constexpr sim::LinkId kNoLink = 0xFFFFFFFF;

  struct Access {
    uint32_t vertex = 0;
    sim::LinkId link = kNoLink;  // From the device to the vertex.
    Duration latency;
  };

  explicit SwitchGraph(const CableGraph& graph);

  // Merges the switches that every sprayed flow loads alike, and the cables between them. The first cable of
  // each bundle then stands for all. The cables in `kept` stay apart, so that faults can change them.
  // Returns, by cable, the link that stands for its forward link; nothing if no pool was made.
  std::vector<sim::LinkId> Pool(const CableGraph& graph, std::span<const CableId> kept);

  uint32_t vertices() const { return static_cast<uint32_t>(members.size()); }

  std::vector<Access> access;  // By rank.
  uint32_t device_vertices = 0;
  std::vector<Edge> edges;
  std::vector<uint32_t> members;  // By vertex: the switches that it stands for.
  std::vector<uint32_t> strands;  // By cable: the cables that it stands for.
};

}  // namespace hcclsim
