#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "models/topology/bisection.h"
#include "topology/test_cluster.h"

namespace hcclsim {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;
using enum FabricKind;

double Bisection(Topology& topology, Plane plane = Plane::kFabric) {
  return BisectionBandwidth(topology, plane)->bytes_per_second / 1e9;
}

TEST(Fabrics, HaveTheLinksAndBisectionOfTheirFormulas) {
  struct Case {
    FabricSpec fabric;
    int cables;
    double bisection;  // In links of 25 GB/s.
  };
  const std::vector<Case> cases = {
      {{}, 128, 64},
      {{.kind = kLeafSpine}, 128 + (4 * 32), 64},
      {{.kind = kLeafSpine, .oversubscription = 4}, 128 + (4 * 8), 16},
      {{.kind = kLeafSpine, .servers_per_leaf = 2, .spines = 3, .oversubscription = 2}, 128 + (8 * 3), 32},
      {{.kind = kLeafSpine, .servers_per_leaf = 4, .spines = 2, .uplink = TestLink(100)},
       128 + (4 * 2),
       2 * 2 * 4},
      {{.kind = kRail, .servers_per_leaf = 16, .spines = 1}, 128 + 8, 64},  // Each rail holds both halves.
      {{.kind = kRail, .servers_per_leaf = 8, .spines = 2}, 128 + (16 * 2), 8 * 2},
      {{.kind = kFatTree, .k = 8}, 3 * 128, 64},
      {{.kind = kFatTree}, 128 + (16 * 8) + (4 * 8 * 4), 64},
      {{.kind = kFatTree,
        .servers_per_leaf = 2,
        .spines = 4,
        .leaves_per_pod = 4,
        .cores = 8,
        .top_link = TestLink(12.5)},
       128 + (8 * 4) + (2 * 8),
       4},
      {{.kind = kTorus}, 2 * 128, 2 * 8},
      {{.kind = kTorus, .dimensions = {4, 4, 8}}, 3 * 128, 2 * 16},
      {{.kind = kTorus, .dimensions = {8, 1, 2}}, 128 + 16 + 8, 8},
      {{.kind = kDragonfly, .groups = 4, .routers_per_group = 4}, 128 + (4 * 6) + 6, 2 * 2},
  };
  for (const Case& expected : cases) {
    SCOPED_TRACE(&expected - cases.data());
    Topology topology(TestCluster(16, 8, expected.fabric));
    EXPECT_EQ(topology.graph().cables().size(), expected.cables);
    EXPECT_NEAR(Bisection(topology), 25 * expected.bisection, 1e-6);
    for (hccl::RankId to = 1; to < 128; ++to) {
      EXPECT_THAT(Walk(topology, (to * 37) % 128 == to ? 0 : (to * 37) % 128, to), EndsWith("us"));
    }
  }
}

TEST(Fabrics, BisectTheWiringApart) {
  ClusterSpec cluster = TestCluster(1, 7);
  cluster.chip.mesh = {8, TestLink(28)};
  Topology topology(cluster);
  EXPECT_DOUBLE_EQ(Bisection(topology, Plane::kWiring), 3 * 4 * 28);
  EXPECT_DOUBLE_EQ(Bisection(topology), 3 * 25);
}

TEST(Fabrics, KeepUnequalServersWholeOnTheirLeaves) {
  ClusterSpec cluster = TestCluster(0, 1, {.kind = kLeafSpine, .servers_per_leaf = 2, .spines = 1});
  cluster.ranks = {{0, 0, 4}, {0, 1, 0}, {0, 1, 4}, {0, 2, 4}};
  Topology leaves(cluster);
  EXPECT_EQ(Walk(leaves, 0, 2), "rank0 leaf0 rank2 2us");
  EXPECT_EQ(Walk(leaves, 0, 3), "rank0 leaf0 spine0 leaf1 rank3 4us");
  cluster.fabric.kind = kRail;
  Topology rails(cluster);
  EXPECT_EQ(Walk(rails, 0, 2), "rank0 leaf4 rank2 2us");
  EXPECT_EQ(Walk(rails, 1, 3), "rank1 leaf0 spine0 leaf9 rank3 4us");
}

TEST(Fabrics, RouteAFatTreeNoHigherThanNeeded) {
  Topology topology(TestCluster(16, 1, {.kind = kFatTree, .k = 4}));
  EXPECT_EQ(Walk(topology, 0, 1), "rank0 leaf0 rank1 2us");
  EXPECT_THAT(Walk(topology, 0, 2), MatchesRegex("rank0 leaf0 spine[01] leaf1 rank2 4us"));
  EXPECT_THAT(Walk(topology, 0, 15),
              MatchesRegex("rank0 leaf0 (spine0 core[01] spine6|spine1 core[23] spine7) leaf7 rank15 6us"));
}

TEST(Fabrics, ServeTheLargestClusterWithALeafForEachRank) {
  Topology topology(TestCluster(65536, 1, {.kind = kLeafSpine, .servers_per_leaf = 1, .spines = 2}));
  std::vector<sim::Hop> hops;
  for (hccl::RankId rank = 1; rank < 65536; ++rank) {
    ASSERT_EQ(topology.FindRoute(rank - 1, rank, Plane::kFabric, 0, hops)->latency,
              Duration::Microseconds(4));
  }
}

TEST(Fabrics, RefuseShapesThatCannotBeBuilt) {
  const auto refusal = [](const FabricSpec& fabric) { return Refusal(TestCluster(100, 2, fabric)); };
  EXPECT_THAT(refusal({.kind = kFatTree, .k = 8}), AllOf(StartsWith("fabric.k"), HasSubstr("k: 10 or more")));
  EXPECT_THAT(refusal({.kind = kFatTree, .spines = 4, .cores = 6}), StartsWith("fabric.cores"));
  EXPECT_THAT(refusal({.kind = kLeafSpine, .servers_per_leaf = 1, .spines = 65536}), HasSubstr("limit"));
  EXPECT_THAT(refusal({.kind = kTorus, .dimensions = {4, 4}}),
              StartsWith("fabric.dimensions: they make 16 nodes"));
  EXPECT_THAT(refusal({.kind = kDragonfly, .groups = 5, .routers_per_group = 4}),
              HasSubstr("5 groups need 5"));
  EXPECT_THAT(refusal({.kind = kDragonfly, .groups = 2, .routers_per_group = 2, .nodes_per_router = 2}),
              HasSubstr("room for 8"));
}

TEST(Torus, RoutesDimensionByDimensionAndAroundACut) {
  Topology topology(TestCluster(20, 1, {.kind = kTorus, .dimensions = {5, 4}}, {"rank1-rank0"}));
  EXPECT_EQ(Walk(topology, 0, 19), "rank0 rank4 rank19 2us");
  for (hccl::RankId to = 1; to < 20; ++to) {
    const uint32_t distance = std::min(to % 5, 5 - (to % 5)) + std::min(to / 5, 4 - (to / 5));
    EXPECT_THAT(Walk(topology, 0, to), EndsWith(fmt::format(" {}us", distance)));
  }
  topology.SetDown(topology.CablesOfFault(0)[0], true);
  EXPECT_EQ(Walk(topology, 0, 2), "rank0 rank4 rank3 rank2 3us");
  topology.SetDown(topology.CablesOfFault(0)[0], false);
  EXPECT_EQ(Walk(topology, 0, 2), "rank0 rank1 rank2 2us");
}

TEST(Torus, HangsEachServerOnANodeIfThereAreAsMany) {
  Topology topology(TestCluster(4, 2, {.kind = kTorus, .dimensions = {4}}));
  EXPECT_EQ(Walk(topology, 0, 1), "rank0 node0 rank1 2us");
  EXPECT_EQ(Walk(topology, 1, 7), "rank1 node0 node3 rank7 3us");
}

TEST(Dragonfly, CrossesOneGlobalLink) {
  Topology topology(TestCluster(17, 1,
                                {.kind = kDragonfly,
                                 .uplink = TestLink(25, 10),
                                 .top_link = TestLink(25, 100),
                                 .groups = 3,
                                 .routers_per_group = 3}));
  EXPECT_EQ(Walk(topology, 7, 8), "rank7 router3 router4 rank8 12us");
  EXPECT_EQ(Walk(topology, 0, 16), "rank0 router0 router2 router6 router8 rank16 122us");
}

class PlatformFile : public ::testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path_); }

  ClusterSpec Cluster(uint32_t servers, uint32_t devices, std::string_view body,
                      const std::vector<std::string>& faults = {}) {
    std::ofstream(path_)
        << "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>\n"
        << "<platform version='4.1'>\n"
        << body << "\n</platform>\n";
    return TestCluster(servers, devices, {.kind = kSimGrid, .platform_file = path_}, faults);
  }

  static std::string Star(std::string_view backbone) {
    return fmt::format(
        "<cluster id='c' prefix='h' suffix='' radical='0-11' speed='1f' bw='10GBps' lat='1us' bb_lat='5us' "
        "{}/>",
        backbone);
  }

  // "rate name, ... latency"
  static std::string Links(Topology& topology, hccl::RankId from, hccl::RankId to) {
    std::vector<sim::Hop> hops;
    const Duration latency = topology.FindRoute(from, to, Plane::kFabric, 0, hops)->latency;
    std::string text;
    for (const sim::Hop& hop : hops) {
      text += fmt::format("{} {}, ", topology.capacities()[hop.link].bytes_per_second / 1e9,
                          topology.CableName(CableOf(hop.link)));
    }
    return text + fmt::format("{}us", latency.InMicroseconds());
  }

 private:
  std::string path_ =
      std::filesystem::temp_directory_path() / fmt::format("hcclsim_platform_{}.xml", getpid());
};

TEST_F(PlatformFile, GivesItsLinksAndRoutesWithHostsInFileOrder) {
  Topology topology(Cluster(12, 1, Star("bb_bw='35GBps'"), {"C_Backbone"}));
  EXPECT_EQ(Links(topology, 2, 10), "10 c_link_2, 35 c_backbone, 10 c_link_10, 7us");
  EXPECT_DOUBLE_EQ(Bisection(topology), 35);
  topology.SetDown(topology.CablesOfFault(0)[0], true);
  EXPECT_THAT([&] { Links(topology, 2, 10); },
              ThrowsMessage<sim::Unsupported>(HasSubstr("rerouted around 'c_backbone'")));

  Topology servers(Cluster(12, 2, Star("bb_bw='100GBps'")));
  EXPECT_EQ(Links(servers, 0, 3),
            "25 rank0-node0, 10 c_link_0, 100 c_backbone, 10 c_link_1, 25 rank3-node1, 9us");
  EXPECT_DOUBLE_EQ(Bisection(servers), 6 * 10);
}

TEST_F(PlatformFile, TakesAFatPipeThatCannotBind) {
  Topology wide(Cluster(2, 1, Star("bb_bw='10GBps' bb_sharing_policy='FATPIPE'")));
  EXPECT_EQ(Links(wide, 0, 1), "10 c_link_0, 10 c_link_1, 7us");
  Topology narrow(Cluster(2, 1, Star("bb_bw='9GBps' bb_sharing_policy='FATPIPE'")));
  EXPECT_THAT([&] { Links(narrow, 0, 1); },
              ThrowsMessage<sim::Unsupported>(HasSubstr("FATPIPE link 'c_backbone'")));
}

TEST_F(PlatformFile, SharesALinkThatIsNotSplitAndReportsAMissingRoute) {
  Topology topology(Cluster(3, 1, R"(<zone id="z" routing="Full">
      <host id="a" speed="1f"/><host id="b" speed="1f"/><host id="c" speed="1f"/>
      <link id="bus" bandwidth="8Gbps" latency="2us"/><route src="a" dst="b"><link_ctn id="bus"/></route></zone>)"));
  std::vector<sim::Hop> there;
  std::vector<sim::Hop> back;
  topology.FindRoute(0, 1, Plane::kFabric, 0, there);
  topology.FindRoute(1, 0, Plane::kFabric, 0, back);
  EXPECT_EQ(there, back);
  EXPECT_EQ(Links(topology, 1, 0), "1 bus, 2us");
  EXPECT_THAT([&] { Links(topology, 0, 2); }, ThrowsMessage<sim::Unsupported>(HasSubstr("rank0 to rank2")));
}

TEST_F(PlatformFile, IsRefusedWithTheCause) {
  const auto refusal = [&](std::string_view body) { return Refusal(Cluster(2, 1, body)); };
  EXPECT_THAT(refusal("<zone id='z' routing='Full'><hots/></zone>"),
              AllOf(StartsWith("fabric.file"), HasSubstr("xml:4")));
  EXPECT_THAT(refusal("<zone id='z' routing='Sideways'></zone>"), StartsWith("fabric.file"));
  EXPECT_THAT(refusal("<include file='x'></include>"), HasSubstr("<include>"));
  EXPECT_THAT(refusal("<config><prop id='a' value='b'/></config>"), HasSubstr("<config> is not supported"));
  EXPECT_THAT(refusal("<zone id='z' routing='Full'><link id='l' bandwidth='1Bps' state_file='f'/></zone>"),
              HasSubstr("state_file"));
  EXPECT_EQ(refusal("<!-- <link state_file='f'/> -->" + Star("bb_bw='1GBps'")), "accepted");
  EXPECT_THAT(Refusal(Cluster(13, 1, Star("bb_bw='1GBps'"))), HasSubstr("room for 12 hosts"));
  EXPECT_THAT(Refusal(Cluster(2, 1, Star("bb_bw='1GBps'"), {"trunk"})), HasSubstr("no link 'trunk'"));
}

}  // namespace
}  // namespace hcclsim
