#include "models/topology/cable_graph.h"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "models/cluster/cluster_spec.h"

namespace hcclsim {
namespace {

void CheckCount(uint64_t count, std::string_view things, Plane plane) {
  if (count <= kMaxCables) return;
  throw SpecError(
      plane == Plane::kFabric ? "fabric" : "chip",
      fmt::format("the cluster would have more than {} {}, which is the limit", kMaxCables, things));
}

}  // namespace

std::optional<NodeId> NodeFamily::Find(std::string_view name) const {
  if (numbered ? name.size() <= stem.size() : name.size() != stem.size()) return std::nullopt;
  if (strcasecmp(std::string(name.substr(0, stem.size())).c_str(), stem.c_str()) != 0) return std::nullopt;
  if (!numbered) return first;
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(name.begin() + stem.size(), name.end(), number);
  if (error != std::errc() || end != name.end() || number >= count) return std::nullopt;
  return first + number;
}

NodeId CableGraph::AddFamily(NodeFamily family) {
  family.first = families_.empty() ? 0 : nodes();
  return families_.emplace_back(std::move(family)).first;
}

NodeId CableGraph::AddNodes(std::string stem, uint64_t count) {
  CheckCount(count, "switches", Plane::kFabric);
  return AddFamily({.stem = std::move(stem), .count = static_cast<uint32_t>(count), .numbered = true});
}

NodeId CableGraph::AddNode(std::string name) { return AddFamily({.stem = std::move(name)}); }

void CableGraph::Reserve(uint64_t more_cables, Plane plane) {
  CheckCount(cables_.size() + more_cables, "links", plane);
  cables_.reserve(cables_.size() + more_cables);
}

CableId CableGraph::AddCable(const Cable& cable) {
  CheckCount(cables_.size() + 1, "links", cable.plane);
  cables_.push_back(cable);
  down_.push_back(0);
  return static_cast<CableId>(cables_.size() - 1);
}

CableId CableGraph::AddLabelledCable(std::string label, LinkSpec spec, LinkType type) {
  return labels_.emplace(AddCable({.spec = spec, .type = type}), std::move(label)).first->first;
}

const NodeFamily& CableGraph::FamilyOf(NodeId node) const {
  return *std::prev(std::ranges::upper_bound(families_, node, {}, &NodeFamily::first));
}

std::string CableGraph::NodeName(NodeId node) const {
  const NodeFamily& family = FamilyOf(node);
  return family.numbered ? family.stem + std::to_string(node - family.first) : family.stem;
}

std::optional<NodeId> CableGraph::FindNode(std::string_view name) const {
  for (const NodeFamily& family : families_) {
    if (const std::optional<NodeId> node = family.Find(name)) return node;
  }
  return std::nullopt;
}

}  // namespace hcclsim
