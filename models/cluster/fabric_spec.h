#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/cluster/chip_profile.h"

namespace hcclsim {

enum class FabricKind : uint8_t {
  kSwitch,
  kLeafSpine,
  kRail,
  kFatTree,
  kTorus,
  kDragonfly,
  kGraph,
  kSimGrid,
};

// Indexed by FabricKind.
inline constexpr std::array<std::string_view, 8> kFabricKindNames = {
    "switch", "leaf_spine", "rail", "fat_tree", "torus", "dragonfly", "graph", "simgrid"};

enum class Routing : uint8_t { kEcmp, kSpray };

// Indexed by Routing.
inline constexpr std::array<std::string_view, 2> kRoutingNames = {"ecmp", "spray"};

// A cable of an explicit graph. An end is `rankN` or the name of a switch.
struct GraphLink {
  std::string from;
  std::string to;
  LinkSpec link;
};

// The network between the devices' NICs. A count that is unset follows from the size of the cluster, and one
// that is set is positive.
struct FabricSpec {
  FabricKind kind = FabricKind::kSwitch;
  Routing routing = Routing::kEcmp;
  // From a device to its first switch; unset: the chip's NIC.
  std::optional<LinkSpec> link;

  // Leaf-spine, rail and fat tree.
  std::optional<uint32_t> servers_per_leaf;
  std::optional<uint32_t> spines;  // In a fat tree, of one pod.
  // One per leaf and spine pair, or between two routers of a dragonfly's group; unset: `link`.
  std::optional<LinkSpec> uplink;
  // A full leaf's rate to its devices over its rate to the spines. It replaces the uplink's rate.
  std::optional<double> oversubscription;

  // Fat tree.
  std::optional<uint32_t> k;  // The ports of every switch; even.
  std::optional<uint32_t> leaves_per_pod;
  std::optional<uint32_t> cores;
  // From a spine to a core, or between two groups of a dragonfly; unset: the uplink.
  std::optional<LinkSpec> top_link;

  // Torus: the first dimension varies fastest.
  std::vector<uint32_t> dimensions;

  // Dragonfly.
  std::optional<uint32_t> groups;
  std::optional<uint32_t> routers_per_group;
  std::optional<uint32_t> nodes_per_router;

  // Graph.
  std::vector<GraphLink> links;
  // When set, `rankN` in `links` means device N % this of server N / this, and may be out of use.
  std::optional<uint32_t> slots_per_server;
  // From each device to a switch that replaces the chip's own wiring.
  std::optional<LinkSpec> server_link;

  // SimGrid: the path of a platform XML file.
  std::string platform_file;
};

}  // namespace hcclsim
