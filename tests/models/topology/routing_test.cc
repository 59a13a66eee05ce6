#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "sim/random.h"
#include "topology/test_cluster.h"

namespace hcclsim {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

FabricSpec LeafSpine(uint32_t servers_per_leaf, uint32_t spines, Routing routing = Routing::kEcmp) {
  return {.kind = FabricKind::kLeafSpine,
          .routing = routing,
          .servers_per_leaf = servers_per_leaf,
          .spines = spines};
}

FabricSpec Graph(const std::vector<std::pair<std::string, std::string>>& pairs,
                 Routing routing = Routing::kEcmp) {
  FabricSpec fabric = {.kind = FabricKind::kGraph, .routing = routing};
  for (const auto& [from, to] : pairs) fabric.links.push_back({from, to, TestLink(25)});
  return fabric;
}

TEST(Wiring, TakesTheMeshByDeviceIdAndTheSwitchForTheRest) {
  ClusterSpec cluster = TestCluster(0, 1, {}, {"RANK2-rank1", "rank1-server0"});
  cluster.ranks = {{0, 0, 5}, {0, 0, 1}, {0, 0, 0}, {0, 1, 1}};
  cluster.chip.mesh = {4, TestLink(10, 3)};
  cluster.chip.server_switch = {TestLink(16, 2), LinkType::kPcie};
  Topology topology(cluster);
  EXPECT_EQ(topology.capacities().size(), 2 * (1 + 3 + 4));
  EXPECT_EQ(Walk(topology, 1, 2, Plane::kWiring), "rank1 rank2 3us");
  EXPECT_EQ(Walk(topology, 0, 1, Plane::kWiring), "rank0 server0 rank1 4us");
  EXPECT_EQ(Walk(topology, 0, 1), "rank0 switch rank1 2us");
  EXPECT_FALSE(topology.AreWired(1, 3));
  std::vector<sim::Hop> hops;
  EXPECT_EQ(topology.FindRoute(0, 1, Plane::kWiring, 0, hops)->type, LinkType::kPcie);

  topology.SetDown(topology.CablesOfFault(0)[0], true);
  EXPECT_EQ(Walk(topology, 2, 1, Plane::kWiring), "rank2 server0 rank1 4us");
  topology.SetDown(topology.CablesOfFault(1)[0], true);
  EXPECT_EQ(Walk(topology, 2, 1, Plane::kWiring), "unreachable");
  EXPECT_TRUE(topology.AreWired(2, 1));
}

TEST(Wiring, FollowsDirectLinksAndSuperpods) {
  ClusterSpec cluster = TestCluster(3, 3);
  cluster.chip.mesh = {2, TestLink(10)};
  cluster.direct_links = {{{2, 0}, {0, 7}}};
  EXPECT_TRUE(Topology(cluster).AreWired(3, 5));
  EXPECT_FALSE(Topology(cluster).AreWired(3, 4));

  cluster.chip.server_switch = {.link = TestLink(100), .spans_superpod = true};
  for (hccl::RankId rank = 6; rank < 9; ++rank) cluster.ranks[rank].superpod = 1;
  cluster.switched_devices = {0, 1};
  Topology topology(cluster);
  EXPECT_EQ(Walk(topology, 0, 4, Plane::kWiring), "rank0 superpod0 rank4 2us");
  EXPECT_FALSE(topology.AreWired(0, 5));
  EXPECT_FALSE(topology.AreWired(0, 6));
}

TEST(LinkNames, SayWhatWouldBeValid) {
  const auto refusal = [](const char* link) {
    return Refusal(TestCluster(8, 1, LeafSpine(4, 2), {"Spine1 - LEAF0", link}));
  };
  EXPECT_EQ(refusal("leaf2-spine0"),
            "faults.1.link: no node is called 'leaf2'; the nodes are rank0 to rank7, leaf0 to leaf1, spine0 "
            "to spine1");
  EXPECT_THAT(refusal("leaf1-rank0"), HasSubstr("leaf1 has links to rank4 to rank7, spine0 to spine1"));
  EXPECT_THAT(refusal("leaf1"), HasSubstr("as in A-B"));
}

TEST(LinkNames, TellParallelLinksApartAndAllowHyphens) {
  const FabricSpec fabric =
      Graph({{"rank0", "tor-a"}, {"rank1", "tor-b"}, {"tor-a", "tor-b"}, {"TOR-B", "tor-a"}});
  EXPECT_THAT(Refusal(TestCluster(2, 1, fabric, {"tor-a-tor-b"})),
              HasSubstr("tor-a-tor-b#1 to tor-a-tor-b#2"));
  const Topology topology(TestCluster(2, 1, fabric, {"tor-a-tor-b#2"}));
  EXPECT_EQ(topology.CablesOfFault(0)[0], 3);
  EXPECT_EQ(topology.CableName(3), "tor-b-tor-a#2");
}

TEST(Ecmp, SpreadsEvenlyAndMovesOnlyTheFlowsOfAFailedPath) {
  ClusterSpec cluster = TestCluster(4, 1, LeafSpine(2, 4), {"leaf1-spine2"});
  Topology topology(cluster);
  cluster.seed = 2;
  Topology reseeded(cluster);
  std::map<std::string, int> uses;
  int same_with_other_seed = 0;
  for (uint64_t key = 0; key < 2000; ++key) {
    const std::string before = Walk(topology, 0, 3, Plane::kFabric, key);
    ++uses[before];
    same_with_other_seed += Walk(reseeded, 0, 3, Plane::kFabric, key) == before ? 1 : 0;
    topology.SetDown(topology.CablesOfFault(0)[0], true);
    ASSERT_EQ(Walk(topology, 0, 3, Plane::kFabric, key) != before,
              before == "rank0 leaf0 spine2 leaf1 rank3 4us");
    topology.SetDown(topology.CablesOfFault(0)[0], false);
  }
  const double four_sigma = 4 * std::sqrt(2000 * 0.25 * 0.75);
  ASSERT_EQ(uses.size(), 4);
  for (const auto& [walk, count] : uses) EXPECT_NEAR(count, 500, four_sigma) << walk;
  EXPECT_NEAR(same_with_other_seed, 500, four_sigma);
}

TEST(Routing, TakesALongerWayRoundAndGivesUpWithoutOne) {
  Topology topology(
      TestCluster(3, 1, LeafSpine(1, 2), {"leaf0-spine1", "leaf1-spine0", "leaf2-spine0", "rank0-leaf0"}));
  topology.SetDown(topology.CablesOfFault(0)[0], true);
  topology.SetDown(topology.CablesOfFault(1)[0], true);
  EXPECT_EQ(Walk(topology, 0, 1), "rank0 leaf0 spine0 leaf2 spine1 leaf1 rank1 6us");
  topology.SetDown(topology.CablesOfFault(2)[0], true);
  EXPECT_EQ(Walk(topology, 0, 1), "unreachable");
  topology.SetDown(topology.CablesOfFault(2)[0], false);
  topology.SetDown(topology.CablesOfFault(3)[0], true);
  EXPECT_EQ(Walk(topology, 2, 0), "unreachable");
}

TEST(Routing, LetsDevicesForwardOnlyWhereSwitchesDoNotSuffice) {
  Topology chain(TestCluster(3, 1, Graph({{"rank0", "rank1"}, {"rank1", "s"}, {"s", "rank2"}})));
  EXPECT_EQ(Walk(chain, 0, 2), "rank0 rank1 s rank2 3us");
  Topology switched(TestCluster(3, 1,
                                Graph({{"rank0", "a"},
                                       {"a", "rank1"},
                                       {"rank1", "d"},
                                       {"d", "rank2"},
                                       {"a", "b"},
                                       {"b", "c"},
                                       {"c", "d"}})));
  EXPECT_EQ(Walk(switched, 0, 2), "rank0 a b c d rank2 5us");
  EXPECT_EQ(Walk(switched, 1, 2), "rank1 d rank2 2us");
}

TEST(Routing, RefusesAGraphThatDoesNotFitTheCluster) {
  const auto refusal = [](const char* from, const char* to) {
    return Refusal(TestCluster(2, 1, Graph({{"rank0", "s"}, {from, to}})));
  };
  EXPECT_THAT(refusal("rank2", "s"), StartsWith("fabric.links.1: there is no rank2"));
  EXPECT_THAT(refusal("S", "s"), HasSubstr("itself"));
  EXPECT_THAT(refusal("s", "t"), StartsWith("fabric.links: rank1 has no link"));
}

TEST(Spray, PoolsTheSpinesThatNoFaultNames) {
  Topology topology(TestCluster(8, 1, LeafSpine(4, 32, Routing::kSpray), {"leaf1-spine7"}));
  const auto loads = [&] {
    std::vector<sim::Hop> hops;
    EXPECT_EQ(topology.FindRoute(0, 4, Plane::kFabric, 0, hops)->latency, Duration::Microseconds(4));
    std::multimap<double, float> shares;
    for (const sim::Hop& hop : hops)
      shares.emplace(topology.capacities()[hop.link].bytes_per_second / 25e9, hop.share);
    return shares;
  };
  using Loads = std::multimap<double, float>;
  EXPECT_THAT(loads(),
              ::testing::UnorderedElementsAreArray(
                  Loads{{1, 1.F}, {1, 1.F}, {1, 1.F / 32}, {1, 1.F / 32}, {31, 31.F / 32}, {31, 31.F / 32}}));
  topology.SetDown(topology.CablesOfFault(0)[0], true);
  EXPECT_EQ(loads(), (Loads{{1, 1.F}, {1, 1.F}, {31, 1.F}, {31, 1.F}}));
}

using Route = std::map<sim::LinkId, double>;

// By listing every path over single cables, shortest first.
Route SprayByEnumeration(const CableGraph& graph, NodeId from, NodeId to) {
  std::vector<std::pair<NodeId, std::vector<sim::LinkId>>> paths = {{from, {}}};
  std::vector<bool> seen(graph.nodes());
  while (!paths.empty() && !seen[to]) {
    decltype(paths) longer;
    for (const auto& [node, links] : paths) {
      for (sim::LinkId link = 0; link < 2 * graph.cables().size(); ++link) {
        const Cable& cable = graph.cables()[CableOf(link)];
        const auto [tail, head] = link % 2 == 0 ? std::pair(cable.a, cable.b) : std::pair(cable.b, cable.a);
        if (tail != node || seen[head] || graph.IsDown(CableOf(link)) || (head < graph.ranks() && head != to))
          continue;
        longer.emplace_back(head, links).second.push_back(link);
      }
    }
    paths = longer;
    for (const auto& path : paths) seen[path.first] = true;
  }
  std::erase_if(paths, [&](const auto& path) { return path.first != to; });
  Route route;
  for (const auto& path : paths) {
    for (const sim::LinkId link : path.second) route[link] += 1.0 / static_cast<double>(paths.size());
  }
  return route;
}

// Progressive filling. A flow without a route keeps the rate 0.
std::vector<double> MaxMinRates(const std::vector<Route>& routes,
                                const std::function<double(sim::LinkId)>& capacity) {
  std::vector<double> rates(routes.size());
  while (true) {
    std::map<sim::LinkId, double> rising;
    std::map<sim::LinkId, double> used;
    for (size_t flow = 0; flow < routes.size(); ++flow) {
      for (const auto& [link, share] : routes[flow]) {
        used[link] += share * rates[flow];
        if (rates[flow] == 0) rising[link] += share;
      }
    }
    if (rising.empty()) return rates;
    const auto level = [&](const auto& entry) {
      return (capacity(entry.first) - used[entry.first]) / entry.second;
    };
    const auto bottleneck = *std::ranges::min_element(rising, {}, level);
    for (size_t flow = 0; flow < routes.size(); ++flow) {
      if (rates[flow] == 0 && routes[flow].contains(bottleneck.first)) rates[flow] = level(bottleneck);
    }
  }
}

TEST(Spray, GivesTheRatesOfAnEvenSplitOverSingleCables) {
  const std::vector<FabricSpec> fabrics = {
      {.kind = FabricKind::kLeafSpine, .servers_per_leaf = 2, .spines = 4, .oversubscription = 3},
      {.kind = FabricKind::kRail, .servers_per_leaf = 4, .spines = 3, .oversubscription = 2},
      {.kind = FabricKind::kFatTree,
       .servers_per_leaf = 1,
       .spines = 3,
       .oversubscription = 2,
       .leaves_per_pod = 3,
       .cores = 6}};
  for (uint64_t seed = 0; seed < 45; ++seed) {
    SCOPED_TRACE(seed);
    sim::Random random(seed);
    ClusterSpec cluster = TestCluster(8, 2, fabrics[seed % 3]);
    cluster.fabric.routing = Routing::kSpray;
    const Topology intact(cluster);
    const auto uplinks = static_cast<uint32_t>(intact.graph().cables().size() - 16);
    for (uint64_t fault = 0; fault < seed % 5; ++fault)
      cluster.faults.push_back({.link = intact.CableName(16 + random.Below(uplinks))});

    Topology topology(cluster);
    std::map<CableId, double> slowed;
    for (size_t fault = 0; fault < cluster.faults.size(); ++fault) {
      topology.SetDown(topology.CablesOfFault(fault)[0], random.Below(2) == 0);
      slowed[topology.CablesOfFault(fault)[0]] = 0.1 + random.Fraction();
    }
    std::vector<Route> pooled(20);
    std::vector<Route> single;
    for (Route& route : pooled) {
      const uint32_t from = random.Below(16);
      const uint32_t to = (from + 1 + random.Below(15)) % 16;
      std::vector<sim::Hop> hops;
      topology.FindRoute(from, to, Plane::kFabric, 0, hops);
      for (const sim::Hop& hop : hops) ASSERT_TRUE(route.emplace(hop.link, hop.share).second);
      ASSERT_TRUE(!cluster.faults.empty() || hops.size() <= 6);
      single.push_back(SprayByEnumeration(topology.graph(), from, to));
    }
    const auto in_gigabytes = [&](sim::LinkId link, Bandwidth rate) {
      return rate.bytes_per_second / 1e9 * slowed.emplace(CableOf(link), 1).first->second;
    };
    const auto expected = MaxMinRates(single, [&](sim::LinkId link) {
      return in_gigabytes(link, topology.graph().cables()[CableOf(link)].spec.bandwidth);
    });
    EXPECT_THAT(
        MaxMinRates(pooled,
                    [&](sim::LinkId link) { return in_gigabytes(link, topology.capacities()[link]); }),
        ::testing::Pointwise(::testing::DoubleNear(1e-4), expected));
  }
}

TEST(Spray, RefusesMorePathsThanItCanWeigh) {
  std::vector<std::pair<std::string, std::string>> pairs = {{"rank0", "s0"}, {"rank1", "s30"}};
  for (int hop = 0; hop < 30; ++hop)
    pairs.insert(pairs.end(), 2, {"s" + std::to_string(hop), "s" + std::to_string(hop + 1)});
  Topology topology(TestCluster(2, 1, Graph(pairs, Routing::kSpray)));
  EXPECT_THROW(Walk(topology, 0, 1), sim::Unsupported);
}

TEST(Spray, WaitsForTheSlowestOfItsPaths) {
  FabricSpec fabric =
      Graph({{"rank0", "a"}, {"a", "rank1"}, {"rank0", "b"}, {"b", "rank1"}}, Routing::kSpray);
  fabric.links[3].link = TestLink(25, 7);
  std::vector<sim::Hop> hops;
  EXPECT_EQ(Topology(TestCluster(2, 1, fabric)).FindRoute(0, 1, Plane::kFabric, 0, hops)->latency,
            Duration::Microseconds(8));
  EXPECT_THAT(hops, AllOf(::testing::SizeIs(4), ::testing::Each(::testing::Field(&sim::Hop::share, 0.5F))));
}

}  // namespace
}  // namespace hcclsim
