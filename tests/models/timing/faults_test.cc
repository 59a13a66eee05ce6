#include <set>

#include "timing/round_chip.h"

namespace hcclsim {
namespace {

constexpr Duration Us(int64_t count) { return Duration::Microseconds(count); }

// Two leaves of `servers` ranks, joined by `spines` uplinks of 10 GB/s. A path across takes 4 us.
ClusterSpec TwoLeaves(Routing routing, std::vector<FaultSpec> faults, uint32_t servers = 1,
                      uint32_t spines = 2) {
  ClusterSpec cluster = TestCluster(2 * servers, 1,
                                    {.kind = FabricKind::kLeafSpine,
                                     .routing = routing,
                                     .servers_per_leaf = servers,
                                     .spines = spines,
                                     .uplink = TestLink(10)});
  cluster.chip.device.instant_notifies = true;
  cluster.faults = std::move(faults);
  return cluster;
}

class Faults : public testing::TestWithParam<NetworkKind> {
 protected:
  static double TimeOfAMegabyte(Routing routing, std::vector<FaultSpec> faults) {
    return TestJob(TwoLeaves(routing, std::move(faults)), {}, {GetParam()}).Batch({{0, 1, kMegabyte}}).Time();
  }
};

TEST_P(Faults, ASlowLinkHoldsFromAtToUntil) {
  const FaultSpec slow{.at = Us(24), .link = "rank0-leaf0", .fraction = 0.2};
  EXPECT_NEAR(TimeOfAMegabyte(Routing::kEcmp, {}), 4 + 100, 1e-3);
  EXPECT_NEAR(TimeOfAMegabyte(Routing::kEcmp, {slow}), 4 + 20 + 160, 1e-3);
  const FaultSpec brief{
      .at = Us(24), .until = Us(64), .link = "leaf1-rank1", .bandwidth = Bandwidth::GigabytesPerSecond(5)};
  EXPECT_NEAR(TimeOfAMegabyte(Routing::kEcmp, {brief}), 4 + 20 + 40 + 60, 1e-3);
}

TEST_P(Faults, EcmpMovesAFlowOffAFailedLinkInMidFlight) {
  // The other spine is at half its rate throughout. The flow starts on one of the two.
  const auto time_without = [](const std::string& failed, const std::string& slow) {
    return TimeOfAMegabyte(Routing::kEcmp, {{.link = slow, .fraction = 0.5}, {.at = Us(54), .link = failed}});
  };
  const std::multiset<double> times = {time_without("leaf0-spine0", "leaf0-spine1"),
                                       time_without("leaf0-spine1", "leaf0-spine0")};
  EXPECT_NEAR(*times.begin(), 4 + 50 + 100, 1e-3);
  EXPECT_NEAR(*times.rbegin(), 4 + 200, 1e-3);
}

TEST_P(Faults, SprayUsesThePathsThatAreLeft) {
  EXPECT_NEAR(TimeOfAMegabyte(Routing::kSpray, {}), 4 + 50, 1e-3);
  EXPECT_NEAR(TimeOfAMegabyte(Routing::kSpray, {{.at = Us(29), .link = "leaf0-spine0"}}), 4 + 25 + 50, 1e-3);
  EXPECT_NEAR(TimeOfAMegabyte(Routing::kSpray, {{.at = Us(29), .until = Us(49), .link = "leaf0-spine0"}}),
              4 + 25 + 20 + 15, 1e-3);
}

TEST_P(Faults, ATransferWaitsOutAnOutageOfItsOnlyPath) {
  EXPECT_NEAR(TimeOfAMegabyte(Routing::kEcmp, {{.at = Us(54), .until = Us(1054), .link = "rank0-leaf0"}}),
              4 + 100 + 1000, 1e-3);
}

TEST_P(Faults, AQueuePairGivesUpAfterItsRetries) {
  TestJob job(TwoLeaves(Routing::kEcmp, {{.at = Us(54), .link = "rank0-leaf0"}}),
              {.rdma_timeout_exponent = 10, .rdma_retries = 3}, {GetParam()});
  const Outcome outcome = job.Batch({{0, 1, kMegabyte}}).simulation.Run();
  ASSERT_EQ(outcome.failures.size(), 1U);
  EXPECT_EQ(outcome.failures[0].kind, FailureKind::kUnreachable);
  EXPECT_THAT(outcome.failures[0].ranks, testing::ElementsAre(0, 1));
  EXPECT_EQ(outcome.time, Us(54) + Duration::Nanoseconds(int64_t{4} * 4096 * 1024));
}

INSTANTIATE_TEST_SUITE_P(Networks, Faults, testing::Values(NetworkKind::kFlow, NetworkKind::kSimGrid),
                         [](const auto& kind) { return kind.index == 0 ? "flow" : "simgrid"; });

// Eight flows hashed onto eight uplinks put 2.6 on the fullest, on average; 32 parts of each put about 1.3.
TEST(Ecmp, MoreQueuePairsSpreadBetter) {
  const auto fullest_uplink = [](uint32_t queue_pairs) {
    double total = 0;
    for (uint64_t seed = 1; seed <= 20; ++seed) {
      ClusterSpec cluster = TwoLeaves(Routing::kEcmp, {}, 8, 8);
      cluster.seed = seed;
      std::vector<TestJob::Message> messages(8);
      for (hccl::RankId rank = 0; rank < 8; ++rank) messages[rank] = {rank, rank + 8, 32 * kMegabyte};
      total += TestJob(cluster, {.queue_pairs = queue_pairs}).Batch(messages).Time() / 3200;
    }
    return total / 20;
  };
  EXPECT_NEAR(fullest_uplink(1), 2.6, 0.5);
  EXPECT_NEAR(fullest_uplink(32), 1.3, 0.15);
}

}  // namespace
}  // namespace hcclsim
