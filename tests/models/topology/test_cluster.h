#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "models/topology/topology.h"

namespace hcclsim {

inline LinkSpec TestLink(double gigabytes_per_second, int64_t microseconds = 1) {
  return {Bandwidth::GigabytesPerSecond(gigabytes_per_second), Duration::Microseconds(microseconds)};
}

// Servers without wiring, on NICs of 25 GB/s and 1 us.
inline ClusterSpec TestCluster(uint32_t servers, uint32_t devices, FabricSpec fabric = {},
                               const std::vector<std::string>& faulty_links = {}) {
  ClusterSpec cluster = {.chip = {.nic = TestLink(25)}, .fabric = std::move(fabric)};
  for (uint32_t rank = 0; rank < servers * devices; ++rank)
    cluster.ranks.push_back({0, rank / devices, rank % devices});
  for (const std::string& link : faulty_links) cluster.faults.push_back({.link = link});
  return cluster;
}

// The nodes of a route that does not split, then its latency: "rank0 switch rank1 2us".
inline std::string Walk(Topology& topology, hccl::RankId from, hccl::RankId to, Plane plane = Plane::kFabric,
                        uint64_t flow_key = 0) {
  std::vector<sim::Hop> hops;
  const std::optional<PathInfo> path = topology.FindRoute(from, to, plane, flow_key, hops);
  if (!path) return "unreachable";
  NodeId node = from;
  std::string walk = topology.graph().NodeName(node);
  for (const sim::Hop& hop : hops) {
    const Cable& cable = topology.graph().cables()[CableOf(hop.link)];
    const bool forward = hop.link % 2 == 0;
    EXPECT_EQ(forward ? cable.a : cable.b, node) << walk;
    node = forward ? cable.b : cable.a;
    walk += " " + topology.graph().NodeName(node);
  }
  EXPECT_EQ(node, to) << walk;
  return walk + " " + std::to_string(path->latency.ps / 1'000'000) + "us";
}

// "key: message"
inline std::string Refusal(const ClusterSpec& cluster) {
  try {
    const Topology topology(cluster);
  } catch (const SpecError& error) {
    return error.key() + ": " + error.what();
  }
  return "accepted";
}

}  // namespace hcclsim
