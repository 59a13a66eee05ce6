#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string>

#include "models/topology/topology.h"
#include "refusal.h"
#include "sim/random.h"
#include "tools/analyze/why.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::IsEmpty;
using enum Share;

Why WhyOf(const std::string& yaml, NetworkKind network = NetworkKind::kFlow) {
  const Result result = RunScenario(ScenarioOf(yaml), {.simulation = {.network = network}, .why = true});
  if (!result.why) throw std::runtime_error(result.errors.at(0).message);
  return *result.why;
}

// In microseconds; the shares that are not listed are zero.
void ExpectShares(const TimeSplit& split, std::map<Share, double> expected) {
  for (size_t share = 0; share < kShareNames.size(); ++share)
    EXPECT_NEAR(split.shares[share].InMicroseconds(), expected[static_cast<Share>(share)], 1e-3)
        << kShareNames[share];
}

std::vector<std::string> Culprits(const TimeSplit& split) {
  std::vector<std::string> texts;
  texts.reserve(split.culprits.size());
  for (const Culprit& culprit : split.culprits) texts.push_back(culprit.text);
  return texts;
}

// On the ideal chip 25 MB take 1000 us, and each link adds 1 us. So this ring has 14 steps of 2 + 1024 us.
const std::string kEight = "chip: ideal\nservers: 8\n";
const std::string kRing = "{op: all_reduce, bytes: 204.8MB, algorithm: ring}";
const std::string kPair = kEight + "workload: [{op: batch_send_recv, pairs: [[0, 1]], bytes: 25MB}]\n";

TEST(Attribution, AHealthyRingIsLatencyAndTransferAtTheBound) {
  const Why why = WhyOf(kEight + "workload: [" + kRing + "]");
  ExpectShares(why.job, {{kLatency, 14 * 2}, {kTransfer, 14 * 1024}});
  EXPECT_EQ(why.job.bound, Duration::Microseconds(14'336));
  EXPECT_THAT(why.job.culprits, IsEmpty());
  for (const LinkLoad& link : why.links) {
    EXPECT_EQ(link.bytes, 14 * 25.6e6);
    EXPECT_NEAR(link.utilisation, 1024.0 / 1026, 1e-9);
  }
  EXPECT_EQ(why.busiest.at(0).most_flows, 1);
}

TEST(Attribution, IncastIsContentionOnTheReceiversLink) {
  for (const NetworkKind network : {NetworkKind::kFlow, NetworkKind::kSimGrid}) {
    const Why why = WhyOf(
        kEight + "workload: [{op: batch_send_recv, pairs: [[1, 0], [2, 0], [3, 0]], bytes: 25MB}]", network);
    ExpectShares(why.job, {{kLatency, 2}, {kTransfer, 1000}, {kContention, 2000}});
    EXPECT_THAT(Culprits(why.job), ElementsAre("up to 3 flows share rank0-switch, out of switch"));
    const Duration delay = Duration::Microseconds(2000);
    EXPECT_THAT(why.busiest.at(0).colliding,
                ElementsAre(FieldsAre(1, 0, delay), FieldsAre(2, 0, delay), FieldsAre(3, 0, delay)));
    EXPECT_EQ(why.job.bound, Duration::Microseconds(3000));
  }
}

TEST(Attribution, BackgroundTrafficIsContentionButNotTheJobsBytes) {
  const Why why = WhyOf(kPair + "faults: [{nic: 1, background: 20%}]");
  ExpectShares(why.job, {{kLatency, 2}, {kTransfer, 1000}, {kContention, 250}});
  EXPECT_EQ(why.busiest.at(0).load.bytes, 25e6);
}

TEST(Attribution, LaunchIsWhatPassesBeforeTasksStart) {
  const Why why = WhyOf(
      "chip: {base: ideal, expansion: {host: {host_per_call: 30us, call_start: 8us}}}\nservers: 8\nworkload: "
      "[" +
      kRing + "]");
  ExpectShares(why.job, {{kLaunch, 38}, {kLatency, 28}, {kTransfer, 14'336}});
}

TEST(Attribution, ReductionIsWhatReducingAddsToAMove) {
  const Why why = WhyOf(
      "chip: {base: a2, mesh: {bandwidth: 25GB/s}, device: {inline_reduce_efficiency: 80%, "
      "unaligned_overhead: 0%}}\n"
      "servers: 1\nworkload: [{op: all_reduce, bytes: 128MiB, algorithm: ring}]");
  EXPECT_NEAR(why.job[kReduction].InMicroseconds(), 7 * (16 * 1048576 / 25e3) * ((1 / 0.8) - 1), 1e-3);
  // HCCL reduces a product in a kernel.
  const Why kernel = WhyOf(
      "chip: {base: a2, device: {kernel_reduce: 1GB/s}}\nservers: 2\ndevices_per_server: 1\n"
      "workload: [{op: reduce_scatter, bytes: 2MB, reduce: prod, algorithm: ring}]\nfaults: [{device: all, "
      "speed: 50%}]");
  EXPECT_EQ(kernel.job[kReduction], Duration::Microseconds(1000));
  EXPECT_GE(kernel.job[kFault], Duration::Microseconds(1000));
}

TEST(Attribution, ALateRankIsNamed) {
  const Why why = WhyOf(kEight + "workload: [{op: compute, time: 1ms}, {op: compute, ranks: 3, time: 5ms}, " +
                        kRing + "]");
  ExpectShares(why.job, {{kCompute, 1000}, {kWaiting, 5000}, {kLatency, 28}, {kTransfer, 14'336}});
  ExpectShares(why.ops[1], {{kCompute, 5000}});
  ExpectShares(why.ops[2], {{kWaiting, 5000}, {kLatency, 28}, {kTransfer, 14'336}});
  EXPECT_THAT(Culprits(why.job), ElementsAre("rank 3 is late"));
  EXPECT_THAT(Culprits(why.ops[2]), ElementsAre("rank 3 is late"));
  EXPECT_THAT(why.path.at(1),
              FieldsAre(Duration::Microseconds(1000), Duration::Microseconds(6000), 1, 3, kWaiting));
}

TEST(Attribution, ARankThatASlowDeviceMakesLateBlamesTheDevice) {
  const Why why = WhyOf(kEight + "workload: [{op: compute, time: 1ms}, " + kRing +
                        "]\nfaults: [{device: 5, speed: 25%}]");
  ExpectShares(why.job, {{kCompute, 1000}, {kFault, 3000}, {kLatency, 28}, {kTransfer, 14'336}});
  ExpectShares(why.ops[1], {{kWaiting, 3000}, {kLatency, 28}, {kTransfer, 14'336}});
  EXPECT_THAT(Culprits(why.ops[1]), ElementsAre("the device of rank 5 at 25%"));
}

TEST(Attribution, ASlowLinkIsAFaultAndNotContention) {
  const Why why = WhyOf(kEight + "workload: [" + kRing + "]\nfaults: [{link: rank3-switch, bandwidth: 50%}]");
  ExpectShares(why.job, {{kLatency, 28}, {kTransfer, 14'336}, {kFault, 14'336}});
  EXPECT_THAT(Culprits(why.job), ElementsAre("link rank3-switch at 50%"));
  EXPECT_EQ(why.busiest.at(0).name, "rank3-switch");
}

TEST(Attribution, OutagesAndJitterAreFaults) {
  const Why flaps = WhyOf(kPair +
                          "faults: [{nic: 1, down: true, at: 100us, every: 100us, for: 30us, until: 300us}, "
                          "{nic: 5, down: true}]");
  ExpectShares(flaps.job, {{kLatency, 2}, {kTransfer, 1000}, {kFault, 60}});
  EXPECT_THAT(Culprits(flaps.job), ElementsAre("link rank1-switch down, on and off"));
  const Why jitter = WhyOf(kPair + "faults: [{jitter: 1s}]");
  ExpectShares(jitter.job,
               {{kLatency, 2}, {kTransfer, 1000}, {kFault, jitter.job.time.InMicroseconds() - 1002}});
  EXPECT_THAT(Culprits(jitter.job), ElementsAre("jitter"));
}

TEST(Attribution, NamesTheServerWithSlowNicsAndNotThoseThatWaitForIt) {
  for (const std::string target : {"server: 2", "nic: 16-23"}) {
    const Why why = WhyOf(
        "chip: a2\nservers: 8\nworkload: [{op: all_reduce, bytes: 256MiB}, {op: all_gather, bytes: 256MiB}, "
        "{op: all_reduce, bytes: 64MiB}]\n"
        "faults: [{bandwidth: 56%, " +
        target + "}]");
    for (const TimeSplit& split : {why.job, why.ops[0], why.ops[1], why.ops[2]}) {
      EXPECT_EQ(split.culprits.at(0).text, "the NICs of server 2 at 56%");
      EXPECT_EQ(std::ranges::count(split.culprits, CulpritKind::kLateRank, &Culprit::kind), 0);
    }
  }
}

// Eight flows from one leaf to the other, whose eight uplinks are each as fast as a NIC.
std::string EightFlows(const std::string& routing) {
  return "chip: ideal\nservers: 16\nfabric: {kind: leaf_spine, servers_per_leaf: 8, spines: 8, routing: " +
         routing +
         "}\n"
         "workload: [{op: batch_send_recv, bytes: 25MB, pairs: [[0, 8], [1, 9], [2, 10], [3, 11], [4, 12], "
         "[5, 13], [6, 14], [7, 15]]}]\n";
}

// The ways to hash `flows` flows onto `links` links with at most `most` on each.
double Ways(int flows, int links, int most) {
  if (links == 0) return flows == 0 ? 1 : 0;
  double ways = 0;
  double choices = 1;
  for (int taken = 0; taken <= std::min(flows, most); ++taken) {
    ways += choices * Ways(flows - taken, links - 1, most);
    choices = choices * (flows - taken) / (taken + 1);
  }
  return ways;
}

TEST(Attribution, EcmpPutsAsManyFlowsOnTheBusiestUplinkAsTheoryDoes) {
  double theory = 0;
  for (int most = 0; most < 8; ++most) theory += 1 - (Ways(8, 8, most) / std::pow(8, 8));
  EXPECT_NEAR(theory, 2.6, 0.005);

  constexpr int kSeeds = 1000;
  double sum = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    const Why why = WhyOf(EightFlows("ecmp") + fmt::format("seed: {}", seed));
    const BusyLink& busiest = why.busiest.at(0);
    sum += busiest.most_flows;
    ExpectShares(why.job,
                 {{kLatency, 4}, {kTransfer, 1000}, {kContention, 1000.0 * (busiest.most_flows - 1)}});
    if (busiest.most_flows == 1) continue;
    ASSERT_THAT(why.job.culprits.at(0).name, ::testing::StartsWith("leaf0-spine"));
    ASSERT_EQ(busiest.colliding.size(), busiest.most_flows);
  }
  // One draw has a deviation of 0.72.
  EXPECT_NEAR(sum / kSeeds, theory, 3 * 0.72 / std::sqrt(kSeeds));
}

TEST(Attribution, APoolCountsPerCable) {
  const Why why = WhyOf(EightFlows("spray"));
  const Topology topology(ScenarioOf(EightFlows("spray")).cluster);
  for (CableId id = 16; id < 32; ++id) {
    const Cable& cable = topology.graph().cables()[id];
    const bool outward =
        topology.graph().NodeName(cable.a) == "leaf0" || topology.graph().NodeName(cable.b) == "leaf1";
    const LinkLoad& used = why.links.at(ForwardLink(id) + (outward ? 0 : 1));
    EXPECT_NEAR(used.bytes, 25e6, 1);
    EXPECT_NEAR(used.utilisation, 1000.0 / 1004, 1e-6);
    EXPECT_EQ(why.links.at(ForwardLink(id) + (outward ? 1 : 0)).bytes, 0);
  }
}

TEST(Attribution, BoundsFollowFromPortRates) {
  const auto bound = [](const std::string& cluster, const std::string& op) {
    return WhyOf(cluster + "workload: [{bytes: 200MB, op: " + op + "}]")
        .ops[0]
        .bound.value_or(Duration{})
        .InMicroseconds();
  };
  for (const std::string op : {"all_gather", "reduce_scatter", "scatter", "all_to_all"})
    EXPECT_EQ(bound(kEight, op), 7000) << op;
  for (const std::string op : {"broadcast", "reduce"}) EXPECT_EQ(bound(kEight, op), 8000) << op;
  EXPECT_EQ(bound(kEight, "all_gather, repeat: 3"), 21'000);
  // Each of 2 servers sends 4 x 4 blocks of 25 MB through 4 NICs.
  EXPECT_EQ(bound("chip: ideal\nservers: 2\ndevices_per_server: 4\n", "all_to_all"), 4000);
}

TEST(Attribution, SharesSumToTheTimeWhichIsNeverBelowTheBound) {
  const std::vector<std::string> ops = {"all_reduce", "reduce_scatter", "all_gather", "broadcast",
                                        "reduce",     "scatter",        "all_to_all"};
  const std::vector<std::string> chips = {"ideal", "'910'", "a2", "a3", "'950'"};
  const std::vector<std::string> faults = {"",
                                           "{server: 1, bandwidth: 30%}",
                                           "{jitter: 20%}",
                                           "{device: 1, speed: 10%}",
                                           "{switch: spine0, down: true, every: 90us, for: 20us}",
                                           "{nic: 0, down: true, every: 90us, for: 20us}",
                                           "{pairs: [[0, 3]], background: 90%}"};
  for (uint64_t seed = 0; seed < 60; ++seed) {
    sim::Random random(seed);
    const auto pick = [&](const std::vector<std::string>& words) {
      return words[random.Below(static_cast<uint32_t>(words.size()))];
    };
    std::string yaml = fmt::format("chip: {}\n", pick(chips));
    yaml += fmt::format("servers: {}\ndevices_per_server: 4\n", 2 + random.Below(3));
    yaml += fmt::format("fabric: {{kind: leaf_spine, servers_per_leaf: 1, spines: 2, routing: {}}}\n",
                        pick({"ecmp", "spray"}));
    yaml += fmt::format("faults: [{}]\nworkload:\n- {{op: compute, ranks: 1, time: 50us}}\n", pick(faults));
    for (int step = 0; step < 3; ++step) {
      yaml += "- {op: " + pick(ops);
      yaml += ", bytes: " + pick({"48KiB", "24MiB"});
      yaml += ", stream: " + pick({"0", "0", "1"}) + "}\n";
    }
    SCOPED_TRACE(yaml);
    const Result result = RunScenario(ScenarioOf(yaml), {.why = true});
    ASSERT_NE(result.why, nullptr);
    EXPECT_EQ(result.digest, RunScenario(ScenarioOf(yaml)).digest);
    const auto check = [](const TimeSplit& split, const std::optional<Duration>& time) {
      EXPECT_EQ(std::accumulate(split.shares.begin(), split.shares.end(), Duration{}), time);
      EXPECT_LE(split.bound, time);
    };
    check(result.why->job, result.time);
    for (size_t step = 0; step < result.ops.size(); ++step)
      check(result.why->ops[step], result.ops[step].time);
    Duration reached;
    for (const PathStretch& stretch : result.why->path)
      ASSERT_EQ(stretch.start, std::exchange(reached, stretch.end));
    EXPECT_EQ(reached, result.time);
  }
}

TEST(Attribution, ALongPathIsMerged) {
  const Why why =
      WhyOf(kEight + "workload: [{op: all_reduce, bytes: 204.8MB, algorithm: ring, repeat: 500}]");
  ExpectShares(why.job, {{kLatency, 500 * 28}, {kTransfer, 500 * 14'336}});
  EXPECT_LE(why.path.size(), 2000);
  EXPECT_EQ(why.path.back().end, why.job.time);
}

}  // namespace
}  // namespace hcclsim
