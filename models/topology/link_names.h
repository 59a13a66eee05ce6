#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "models/topology/adjacency.h"
#include "models/topology/cable_graph.h"

namespace hcclsim {

// Every way to cut "A-B" in two at a hyphen, as node names may hold hyphens too.
std::vector<std::pair<std::string_view, std::string_view>> SplitsOfLinkName(std::string_view name);

// A cable is called "A-B", in either order, or "A-B#2" if it is the second of several between A and B.
class LinkNames {
 public:
  explicit LinkNames(const CableGraph& graph);

  std::string NameOf(CableId cable) const;
  // Throws SpecError for `key`, saying what would be valid.
  CableId Find(std::string_view name, const std::string& key) const;
  // Likewise.
  NodeId FindSwitch(std::string_view name, const std::string& key) const;
  // Those of the fabric, and perhaps those of the chip's own wiring.
  std::vector<CableId> CablesOf(NodeId node, bool wiring_too) const;

 private:
  std::vector<CableId> CablesBetween(NodeId a, NodeId b) const;
  std::optional<CableId> FindLabel(const std::string& name) const;
  std::pair<NodeId, NodeId> FindEnds(std::string_view name, const std::string& key) const;
  std::string Describe(std::vector<NodeId> nodes) const;

  const CableGraph& graph_;
  Adjacency adjacency_;
};

}  // namespace hcclsim
