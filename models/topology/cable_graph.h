#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/cluster/chip_profile.h"
#include "sim/network.h"

namespace hcclsim {

// Rank r is node r; the switches follow.
using NodeId = uint32_t;
// Cable c is the links 2c, from `a` to `b`, and 2c + 1, back.
using CableId = uint32_t;

inline constexpr NodeId kNoNode = 0xFFFFFFFF;
inline constexpr uint32_t kMaxCables = uint32_t{1} << 22U;

constexpr sim::LinkId ForwardLink(CableId cable) { return 2 * cable; }
constexpr sim::LinkId ReverseOf(sim::LinkId link) { return link ^ 1U; }
constexpr CableId CableOf(sim::LinkId link) { return link / 2; }

enum class Plane : uint8_t {
  kWiring,  // The chip's own mesh and switch.
  kFabric,  // From NIC to NIC.
};

struct Cable {
  NodeId a = kNoNode;
  NodeId b = kNoNode;
  LinkSpec spec;
  LinkType type = LinkType::kRoce;
  Plane plane = Plane::kFabric;
};

// Consecutive nodes called `stem`0, `stem`1 and so on, or a single one called `stem`.
struct NodeFamily {
  std::string stem;
  NodeId first = 0;
  uint32_t count = 1;
  bool numbered = false;

  // The member that `name` means, in any letter case.
  std::optional<NodeId> Find(std::string_view name) const;
};

// The nodes and cables of a cluster, and which cables are down.
class CableGraph {
 public:
  explicit CableGraph(uint32_t ranks) { AddNodes("rank", ranks); }

  // These throw SpecError past kMaxCables. AddNodes returns the first of the new nodes.
  NodeId AddNodes(std::string stem, uint64_t count);
  NodeId AddNode(std::string name);
  CableId AddCable(const Cable& cable);
  // For a link of a platform file, which has a name but no known ends.
  CableId AddLabelledCable(std::string label, LinkSpec spec, LinkType type);
  // Refuses at once a number of cables that AddCable would refuse in the end.
  void Reserve(uint64_t more_cables, Plane plane);

  uint32_t ranks() const { return families_.front().count; }
  uint32_t nodes() const { return families_.back().first + families_.back().count; }
  const std::vector<NodeFamily>& families() const { return families_; }
  const std::vector<Cable>& cables() const { return cables_; }
  const std::map<CableId, std::string>& labels() const { return labels_; }

  bool IsDown(CableId cable) const { return down_[cable] != 0; }
  void SetDown(CableId cable, bool down) { down_[cable] = down ? 1 : 0; }

  const NodeFamily& FamilyOf(NodeId node) const;
  std::string NodeName(NodeId node) const;
  std::optional<NodeId> FindNode(std::string_view name) const;

 private:
  NodeId AddFamily(NodeFamily family);

  std::vector<NodeFamily> families_;
  std::vector<Cable> cables_;
  std::map<CableId, std::string> labels_;
  std::vector<uint8_t> down_;
};

}  // namespace hcclsim
