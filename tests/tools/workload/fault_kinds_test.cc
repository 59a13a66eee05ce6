#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "refusal.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

// On the ideal chip 25 MB take 1000 us, and each link adds 1 us.
const std::string kPair =
    "chip: ideal\nservers: 4\nworkload: [{op: batch_send_recv, pairs: [[0, 1]], bytes: 25MB}]\n";

// Two leaves of two servers under two spines; each uplink is as fast as a NIC.
std::string TwoLeaves(const std::string& routing, const std::string& pairs = "[[0, 2], [1, 3]]") {
  return "chip: ideal\nservers: 4\nfabric: {kind: leaf_spine, servers_per_leaf: 2, spines: 2, routing: " +
         routing + "}\nworkload: [{op: batch_send_recv, bytes: 25MB, pairs: " + pairs + "}]\n";
}

class FaultKinds : public ::testing::TestWithParam<NetworkKind> {
 protected:
  static Result Run(const std::string& scenario, const std::string& faults) {
    return RunScenario(ScenarioOf(scenario + "faults: [" + faults + "]"),
                       {.simulation = {.network = GetParam()}});
  }
  static double Time(const std::string& scenario, const std::string& faults) {
    return Run(scenario, faults).time.value_or(Duration{}).InMicroseconds();
  }
  static Failure FailureOf(const std::string& scenario, const std::string& faults) {
    return Run(scenario, faults).errors.at(0);
  }
};

INSTANTIATE_TEST_SUITE_P(Networks, FaultKinds, ::testing::Values(NetworkKind::kFlow, NetworkKind::kSimGrid));

constexpr double kNanosecond = 1e-3;

TEST_P(FaultKinds, EveryWayToNameANicSlowsItAlike) {
  for (const std::string target : {"link: rank1-switch", "nic: 1", "nic: Rank1", "nic: rank1-rank3",
                                   "nic: [3, 0]", "server: server1", "switch: Switch"})
    EXPECT_NEAR(Time(kPair, "{bandwidth: 40%, " + target + "}"), 2 + (1000 / 0.4), kNanosecond) << target;
  EXPECT_NEAR(Time(kPair, "{nic: 2-3, down: true}"), 1002, kNanosecond);
}

TEST_P(FaultKinds, AServerMeansItsNicsAndNotItsWiring) {
  const std::string servers =
      "chip: ideal\nservers: 2\ndevices_per_server: 2\nworkload: [{op: batch_send_recv, bytes: 25MB, pairs: ";
  EXPECT_NEAR(Time(servers + "[[0, 3]]}]\n", "{server: 1, bandwidth: 56%}"), 2 + (1000 / 0.56), kNanosecond);
  EXPECT_NEAR(Time(servers + "[[2, 3]]}]\n", "{server: 1, bandwidth: 56%}"), 1002, kNanosecond);
}

TEST_P(FaultKinds, AFlappingLinkCarriesBytesOnlyWhileItIsUp) {
  // 98 us before the first outage, then 70 us in each period: 12 whole ones, and 62 us after a 13th outage.
  const std::string flaps = "{link: rank0-switch, down: true, at: 100us, every: 100us, for: 30us";
  EXPECT_NEAR(Time(kPair, flaps + "}"), 100 + 1200 + 30 + 62, kNanosecond);
  EXPECT_NEAR(Time(kPair, flaps + ", until: 310us}"), 1002 + 30 + 30 + 10, kNanosecond);
  EXPECT_NEAR(Time(kPair, "{link: rank0-switch, down: true, at: 100us, for: 30us}"), 1032, kNanosecond);
}

TEST_P(FaultKinds, FlappingKeepsItsPhaseThroughALongQuiet) {
  const std::string late =
      "chip: ideal\nservers: 2\nworkload: [{op: compute, time: 100s}, {op: batch_send_recv, pairs: [[0, 1]], "
      "bytes: 50KB}]\n";
  // The handshake waits for the outage of the first 4 us, and the transfer then takes 2 + 2 us.
  EXPECT_NEAR(Time(late, "{nic: 0, down: true, every: 10us, for: 4us}"), 1e8 + 4 + 4, kNanosecond);
}

TEST_P(FaultKinds, AHangIsStillDiagnosedWhileALinkFlapsAndOthersSend) {
  const std::string hang =
      "chip: ideal\nservers: 4\nworkload: [{op: send, ranks: 0, peer: 1, bytes: 1MB}, {op: send, ranks: 1, "
      "peer: 0, bytes: 1MB},"
      "{op: recv, ranks: 0, peer: 1, bytes: 1MB}, {op: recv, ranks: 1, peer: 0, bytes: 1MB}]\n";
  EXPECT_EQ(FailureOf(hang, "{nic: 3, down: true, every: 2us, for: 1us}, {nic: 0, background: 50%}").kind,
            FailureKind::kDeadlock);
}

TEST_P(FaultKinds, TrafficGoesAroundASwitchThatIsDown) {
  for (const std::string routing : {"ecmp", "spray"})
    EXPECT_NEAR(Time(TwoLeaves(routing), "{switch: spine1, down: true}"), 4 + 2000, kNanosecond);
  // Half is through by 504 us. One spine then carries half of the rest in 500 us, and two the remainder.
  EXPECT_NEAR(Time(TwoLeaves("spray"), "{switch: spine1, down: true, at: 504us, until: 1004us}"), 1004 + 250,
              kNanosecond);
}

TEST_P(FaultKinds, SprayRunsAtThePaceOfASlowSwitchThatItWouldOtherwisePool) {
  EXPECT_NEAR(Time(TwoLeaves("spray"), "{switch: spine1, bandwidth: 25%}"), 4 + 4000, kNanosecond);
}

TEST_P(FaultKinds, ASlowDeviceStretchesComputeCopiesAndKernels) {
  const std::string compute = "chip: ideal\nservers: 2\nworkload: [{op: compute, time: 1ms}]\n";
  EXPECT_NEAR(Time(compute, "{device: rank1, speed: 25%}"), 4000, kNanosecond);
  EXPECT_NEAR(Time(compute, "{device: 1, speed: 50%, at: 200us, until: 600us}"), 1200, kNanosecond);
  const std::string copy =
      "chip: {base: ideal, device: {copy: 25GB/s}}\nservers: 1\nworkload: [{op: all_reduce, bytes: 25MB}]\n";
  EXPECT_NEAR(Time(copy, "{device: 0, speed: 50%}"), 2000, kNanosecond);
  // HCCL reduces a product in a kernel, which the only step of this ring runs on half of the bytes.
  const std::string kernel =
      "chip: {base: a2, device: {kernel_reduce: 1GB/s, copy: 1e9GB/s}}\nservers: 2\ndevices_per_server: 1\n"
      "workload: [{op: reduce_scatter, bytes: 2MB, reduce: prod, algorithm: ring}]\n";
  EXPECT_NEAR(Time(kernel, "{device: all, speed: 50%}") - Time(kernel, ""), 1000, kNanosecond);
}

TEST_P(FaultKinds, ADeadDeviceIsNamedAsSuch) {
  const Failure unanswered = FailureOf(kPair, "{device: 1, down: true, at: 500us}");
  EXPECT_EQ(unanswered.code, "EI0013");
  EXPECT_THAT(unanswered.message, AllOf(HasSubstr("rank 0 has had no path to rank 1 since 500 us"),
                                        EndsWith("the device of rank 1 is dead")));
  for (const std::string& scenario :
       {kPair, std::string("chip: ideal\nservers: 2\nworkload: [{op: compute, time: 1ms}]\n")}) {
    const Failure silent = FailureOf(scenario, "{device: 0, down: true, at: 500us}");
    EXPECT_EQ(silent.code, "EI0002");
    EXPECT_THAT(silent.message, HasSubstr("the device of rank 0 is dead since 500 us"));
    EXPECT_THAT(silent.ranks, ElementsAre(0));
  }
  EXPECT_NEAR(Time(kPair, "{device: 3, down: true}"), 1002, kNanosecond);
}

TEST_P(FaultKinds, AnUnreachablePairNamesOnlyWhatCutsIt) {
  // Three attempts of 4.096 us x 2^10.
  const std::string retries =
      "chip: a2\nservers: 4\ndevices_per_server: 1\nenv: {HCCL_RDMA_TIMEOUT: 10, HCCL_RDMA_RETRY_CNT: 2}\n"
      "workload: [{op: batch_send_recv, pairs: [[0, 1]], bytes: 100MB}]\n";
  const Failure nic = FailureOf(retries, "{nic: 3, down: true}, {link: rank1-switch, down: true, at: 1ms}");
  EXPECT_THAT(nic.ranks, ElementsAre(0, 1));
  EXPECT_THAT(nic.message, EndsWith("since 1 ms, and gives up at 13.58291 ms; down: rank1-switch"));
  EXPECT_THAT(
      FailureOf(TwoLeaves("ecmp", "[[0, 2]]"),
                "{link: leaf0-spine0, down: true}, {nic: 1, down: true}, {switch: spine1, down: true}")
          .message,
      ::testing::ContainsRegex("down: leaf0-spine0, leaf.-spine1 .spine1 is down.$"));
}

TEST_P(FaultKinds, BackgroundTrafficTakesItsRateUpToAFairShare) {
  EXPECT_NEAR(Time(kPair, "{link: rank1-switch, background: 20%}"), 2 + (1000 / 0.8), kNanosecond);
  EXPECT_NEAR(Time(kPair, "{link: rank1-switch, background: 90%}"), 2 + 2000, kNanosecond);
  EXPECT_NEAR(Time(kPair, "{pairs: [[2, 1], [3, 1]], background: 200Gbps}"), 2 + 3000, kNanosecond);
  EXPECT_NEAR(Time(kPair, "{pairs: [[1, 2]], background: 200Gbps}, {nic: 0, background: 0%}"), 1002,
              kNanosecond);
  EXPECT_NEAR(Time(kPair, "{pairs: [[2, 1]], background: 5GB/s, at: 100us, until: 600us}"), 1002 + 100,
              kNanosecond);
  // Long enough for it to be renewed many times.
  EXPECT_NEAR(Time(kPair, "{nic: 1, bandwidth: 0.1%}, {nic: 1, background: 5MB/s}"), 2 + (1e6 / 0.8),
              10 * kNanosecond);
}

TEST_P(FaultKinds, BackgroundTrafficIsReroutedToo) {
  // Two spines carry both flows at full rate. After 500 us one is left, and they share it.
  EXPECT_NEAR(Time(TwoLeaves("spray", "[[0, 2]]"),
                   "{pairs: [[1, 3]], background: 100%}, {switch: spine0, down: true, at: 504us}"),
              504 + 1000, kNanosecond);
}

TEST_P(FaultKinds, JitterIsUniformAndFollowsTheSeed) {
  // The sum of n draws up to w has a mean of n w / 2 and a deviation of w sqrt(n / 12): 57.7 us here.
  const std::string sends =
      "chip: ideal\nservers: 3\nworkload: [{op: batch_send_recv, pairs: [[0, 1]], bytes: 2.5MB, repeat: "
      "400}]\n";
  const std::string computes =
      "chip: ideal\nservers: 3\nworkload: [{op: compute, ranks: 0, time: 100us, repeat: 400}]\n";
  EXPECT_NEAR(Time(sends, "{jitter: 10us}"), 400 * (102 + 5), 4 * 57.7);
  EXPECT_NEAR(Time(sends, "{nic: 1, jitter: 10%}"), 400 * (102 + 5), 4 * 57.7);
  EXPECT_NEAR(Time(computes, "{device: 0, jitter: 10%}"), 400 * (100 + 5), 4 * 57.7);
  EXPECT_NEAR(Time(sends, "{nic: 2, jitter: 10us}, {device: 0, jitter: 10us}, {jitter: 1us, at: 1s}"),
              400 * 102, kNanosecond);
  EXPECT_EQ(Run(sends, "{jitter: 10us}").digest, Run(sends, "{jitter: 10us}").digest);
  EXPECT_NE(Run(sends, "{jitter: 10us}").digest, Run(sends + "seed: 2\n", "{jitter: 10us}").digest);
}

TEST(FaultReader, SaysWhatItExpected) {
  for (const auto& [fault, message] : {
           std::pair("{down: true}", "expected a link, switch, nic, server, device or pairs"),
           {"{nic: 0, device: 0, down: true}", "faults.0.device: does not go with `nic`"},
           {"{nic: 4, down: true}", "there is no rank 4"},
           {"{server: 4, down: true}", "there is no server 4; the cluster has servers 0 to 3"},
           {"{switch: rank0, down: true}",
            "faults.0.switch: no switch with links is called 'rank0'; the switches are switch"},
           {"{device: 0, bandwidth: 50%}", "a device takes `speed: 50%`"},
           {"{device: 0, down: true, until: 1ms}", "stays dead"},
           {"{pairs: [0, 1], background: 5%}", "expected [from, to]"},
           {"{pairs: [[1, 1]], background: 5%}", "two different ranks"},
           {"{pairs: [[0, 1]], down: true}", "pairs take `background`"},
           {"{nic: 0, down: true, every: 1ms}", "expected `for` too"},
           {"{nic: 0, down: true, every: 1ms, for: 1ms}", "shorter than `every`"},
           {"{nic: 0, down: true, every: 2ns, for: 1ns}", "at least 1us"},
           {"{nic: 0, down: true, until: 2ms, for: 1ms}", "instead of `until`"},
           {"{jitter: 5}", "has no unit"},
       }) {
    const std::string yaml = kPair + "faults: [" + fault + "]";
    EXPECT_THAT(RefusalOf([&] { RunScenario(ScenarioOf(yaml)); }), HasSubstr(message));
  }
}

}  // namespace
}  // namespace hcclsim
