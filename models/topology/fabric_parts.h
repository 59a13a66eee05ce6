#pragma once

#include <cstddef>

#include "models/topology/cable_graph.h"

namespace hcclsim {

// What a fabric takes to build. The chip's own wiring is no part of it.
struct FabricParts {
  size_t switches = 0;
  size_t ports = 0;  // Of those switches, with a cable in them.
};

inline FabricParts CountFabricParts(const CableGraph& graph) {
  FabricParts parts;
  for (const NodeFamily& family : graph.families()) {
    const bool is_wiring = family.numbered && (family.stem == "server" || family.stem == "superpod");
    if (family.first > 0 && !is_wiring) parts.switches += family.count;
  }
  for (const Cable& cable : graph.cables()) {
    for (const NodeId end : {cable.a, cable.b}) {
      if (cable.plane == Plane::kFabric && end != kNoNode && end >= graph.ranks()) ++parts.ports;
    }
  }
  return parts;
}

}  // namespace hcclsim
