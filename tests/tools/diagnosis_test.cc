#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "refusal.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<Failure> FailuresOf(const std::string& cluster, const std::string& steps, bool prove = true) {
  return RunScenario(ScenarioOf("{" + cluster + ", workload: [" + steps + "]}"), {.prove = prove}).errors;
}

// The one failure, which a proof must tell as a plain run does.
Failure FailureOf(const std::string& steps, const std::string& cluster = "chip: a2, devices_per_server: 4") {
  const std::vector<Failure> failures = FailuresOf(cluster, steps, false);
  EXPECT_EQ(failures.size(), 1U);
  EXPECT_EQ(FailuresOf(cluster, steps).at(0).message, failures.at(0).message);
  return failures.at(0);
}

TEST(Diagnosis, NamesTheCallTheFieldBothValuesAndTheOddRank) {
  for (const auto& [odd, text] : {std::pair("count: 9", "count is 9 on rank 2, but 8"),
                                  std::pair("count: 8, dtype: fp16", "data type is fp16 on rank 2, but fp32"),
                                  std::pair("count: 8, reduce: max", "reduction is max on rank 2, but sum"),
                                  std::pair("count: 8, root: 1", "root is 1 on rank 2, but 0")}) {
    const Failure failure = FailureOf(std::string("{op: barrier}, {op: reduce, ranks: [0, 1, 3], count: 8}, "
                                                  "{op: reduce, ranks: 2, ") +
                                      odd + "}");
    EXPECT_EQ(Title(failure), "mismatch (EI0005)");
    EXPECT_EQ(failure.message, std::string("call 2 on world (reduce): the ") + text + " on ranks 0-1, 3");
    EXPECT_THAT(failure.ranks, ElementsAre(2));
  }
}

TEST(Diagnosis, ASkippedCollective) {
  const Failure last = FailureOf("{op: barrier}, {op: all_reduce, ranks: 0-2, count: 8}");
  EXPECT_EQ(Title(last), "deadlock (EI0002)");
  EXPECT_THAT(last.message, HasSubstr("rank 3 is absent, and will never make call 2 on world (all_reduce)"));
  EXPECT_THAT(last.ranks, ElementsAre(3));

  const Failure first = FailureOf("{op: all_reduce, ranks: 0-2, count: 8}, {op: all_gather, count: 8}");
  EXPECT_THAT(first.message, AllOf(HasSubstr("the op is all_gather on rank 3, but all_reduce on ranks 0-2"),
                                   HasSubstr("Rank 3 may have skipped a call")));
}

TEST(Diagnosis, TwoGroupsInOppositeOrders) {
  const Failure failure = FailureOf(
      "{op: barrier, group: a, ranks: 0}, {op: barrier, group: b}, {op: barrier, group: a, ranks: 1}",
      "chip: a2, groups: {a: 0-1, b: 0-1}");
  EXPECT_EQ(failure.kind, FailureKind::kDeadlock);
  EXPECT_THAT(failure.message, HasSubstr("wait cycle: rank 0 waits in call 1 on a (barrier) for rank 1; "
                                         "rank 1 waits in call 1 on b (barrier) for rank 0"));
}

TEST(Diagnosis, BothSendFirstButABatchCompletes) {
  for (const std::string cluster : {"chip: a2", "chip: ideal, servers: 2"}) {
    const Failure failure = FailureOf(
        "{op: send, ranks: 0, peer: 1, count: 8}, {op: send, ranks: 1, peer: 0, count: 8},"
        "{op: recv, ranks: 0, peer: 1, count: 8}, {op: recv, ranks: 1, peer: 0, count: 8}",
        cluster);
    EXPECT_THAT(failure.message,
                HasSubstr("wait cycle: rank 0 waits in send on world for rank 1; rank 1 waits"));
    EXPECT_THAT(failure.ranks, ElementsAre(0, 1));
    EXPECT_THAT(FailuresOf(cluster, "{op: batch_send_recv, pairs: [[0, 1], [1, 0]], count: 8}"), IsEmpty());
  }
}

TEST(Diagnosis, EveryAllToAllVPairThatDisagrees) {
  const std::string cluster = "chip: a2, devices_per_server: 3";
  const auto steps = [](const std::string& third) {
    return "{op: all_to_all_v, dtype: int8, ranks: 0-1, matrix: [[0, 1, 2], [0, 0, 0], [3, 0, 0]]}, "
           "{op: all_to_all_v, dtype: int8, ranks: 2, matrix: " +
           third + "}";
  };
  EXPECT_THAT(
      FailureOf(steps("[[0, 0, 5], [0, 0, 0], [3, 7, 0]]"), cluster).message,
      HasSubstr("rank 0 sends 2 to rank 2, which expects 5; rank 2 sends 7 to rank 1, which expects 0"));
  EXPECT_THAT(FailuresOf(cluster, steps("[[0, 0, 2], [0, 0, 0], [3, 0, 0]]")), IsEmpty());
  EXPECT_THAT(FailuresOf(cluster, "{op: all_to_all_v, matrix: [[0, 0, 0], [0, 0, 0], [0, 0, 0]]}"),
              IsEmpty());
}

TEST(Diagnosis, ALateRoot) {
  const auto steps = [](const std::string& time) {
    return "{op: compute, ranks: 1, time: " + time + "}, {op: broadcast, root: 1, bytes: 1MiB}";
  };
  const Failure failure = FailureOf(steps("2000s"));
  EXPECT_EQ(Title(failure), "timeout (EI0002)");
  EXPECT_THAT(failure.message, AllOf(HasSubstr("rank 1 is late for call 1 on world (broadcast)"),
                                     HasSubstr("Timeout at 1836 s on ranks 0, 2-3")));
  EXPECT_THAT(failure.ranks, ElementsAre(1));
  EXPECT_THAT(FailuresOf("chip: a2", steps("1835s")), IsEmpty());
}

TEST(Diagnosis, FollowsTheChainThroughOtherCallsAndTellsLateFromAbsent) {
  const std::string cluster = "chip: a2, groups: {a: 0-1, b: 1-2}";
  const Failure late = FailureOf(
      "{op: compute, ranks: 0, time: 3000s}, {op: barrier, group: a}, {op: barrier, group: b}", cluster);
  EXPECT_THAT(late.message, AllOf(HasSubstr("rank 0 is late for call 1 on a"),
                                  HasSubstr("rank 2 is held in call 1 on b (barrier) by rank 1")));
  const Failure absent = FailureOf(
      "{op: compute, ranks: 0, time: 3000s}, {op: barrier, group: a, ranks: 1}, {op: barrier, group: b}",
      cluster);
  EXPECT_THAT(absent.message, HasSubstr("rank 0 is absent"));
  EXPECT_EQ(std::pair(late.kind, absent.kind), std::pair(FailureKind::kTimeout, FailureKind::kDeadlock));
}

TEST(Diagnosis, ASlowTransferIsNoDeadlock) {
  const Failure failure = FailureOf("{op: all_reduce, bytes: 1G}",
                                    "chip: a2, servers: 2, env: {HCCL_EXEC_TIMEOUT: 1}, "
                                    "faults: [{link: rank0-switch, bandwidth: 0.01%}]");
  EXPECT_EQ(failure.kind, FailureKind::kTimeout);
  EXPECT_THAT(failure.ranks, ElementsAre(0, 8));
}

TEST(Diagnosis, ThousandsOfRanksTakeAFewLines) {
  const std::vector<Failure> failures = FailuresOf(
      "chip: a2, servers: 512", "{op: all_reduce, ranks: [0-1233, 1235-4095], bytes: 1MiB}", false);
  ASSERT_EQ(failures.size(), 1U);
  EXPECT_THAT(failures[0].message,
              AllOf(HasSubstr("rank 1234 is absent"), HasSubstr("ranks 0-1233, 1235-4095")));
  EXPECT_LT(failures[0].message.size(), 200U);
}

}  // namespace
}  // namespace hcclsim
