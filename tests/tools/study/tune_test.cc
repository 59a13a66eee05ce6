#include "tools/study/tune.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "program.h"
#include "refusal.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

using testing::HasSubstr;

// Two flows between two leaves, over two spines.
Scenario TwoFlows(const std::string& more) {
  return ScenarioOf(R"(
chip: ideal
servers: 4
fabric: {kind: leaf_spine, servers_per_leaf: 2, spines: 2}
workload: [{op: batch_send_recv, bytes: 25MB, pairs: [[0, 2], [1, 3]]}]
)" + more);
}

TEST(Tune, SpreadsCollidingFlowsEvenIfTheScenariosSeedIsLucky) {
  // One queue pair each: 1004 us or 2004 us, as a coin falls.
  Scenario scenario = TwoFlows("");
  while (RunScenario(scenario).time != Duration::Microseconds(1004)) ASSERT_LT(++scenario.cluster.seed, 30);
  const Tuning tuning = Tune(scenario, {.workers = 2, .seeds = 24});
  EXPECT_NE(tuning.best.values.back(), "1");
  EXPECT_NEAR(tuning.defaults.time.mean.InMicroseconds(), 1504, 220);
}

TEST(Tune, DoesNotTakeLuckForAGain) {
  // Below the threshold one queue pair carries it all, so their number can only draw other hashes.
  for (const int seed : {1, 100, 200, 300}) {
    Scenario scenario = TwoFlows("env: {HCCL_MULTI_QP_THRESHOLD: 8192}\nseed: " + std::to_string(seed));
    scenario = ReadScenario(ApplyOverrides(scenario.document, {"workload.0.bytes=4MB"}));
    const Tuning tuning = Tune(scenario, {.workers = 2, .seeds = 3});
    EXPECT_EQ(tuning.best.values, tuning.defaults.values) << seed;
  }
}

TEST(Tune, ListsApartWhatTheVariablesCannotAskFor) {
  const Tuning tuning =
      Tune(ScenarioOf("{chip: ideal, servers: 8, workload: [{op: all_gather, bytes: 8}]}"), {});
  EXPECT_EQ(tuning.best.values, (TunedValues{"allgather=level0:NA;level1:H-D_R", "200", "1"}));
  ASSERT_EQ(tuning.beyond_hccl.size(), 1);
  // Seven steps of 2 us in a ring, three by doubling, and one in a mesh.
  EXPECT_NEAR(tuning.best.time.mean.InMicroseconds(), 6, 0.01);
  EXPECT_NEAR(tuning.defaults.time.mean.InMicroseconds(), 14, 0.01);
  EXPECT_NEAR(tuning.beyond_hccl[0].time.mean.InMicroseconds(), 2, 0.01);
}

// Every round through the staging buffer pays the slow links' latency again, so a larger one wins.
constexpr std::string_view kLongLinks = R"(
chip: {base: a2, nic: {latency: 20ms}}
servers: 2
devices_per_server: 1
groups: {again: 0-1}
workload: [{op: all_reduce, bytes: 1GiB}, {op: all_reduce, bytes: 1KiB, group: again}])";

TEST(Tune, CountsTwoBuffersForEachCommunicatorAndKeepsToTheLimit) {
  const Scenario scenario = ScenarioOf(std::string(kLongLinks));
  const Tuning tuning = Tune(scenario, {.workers = 2, .max_memory = 2 * hccl::kGiB});
  EXPECT_EQ(tuning.defaults.memory, 800 * hccl::kMiB);
  EXPECT_EQ(tuning.best.values[1], "512");
  EXPECT_EQ(tuning.best.memory, 2 * hccl::kGiB);
  EXPECT_THROW(Tune(scenario, {.max_memory = hccl::kMiB}), InputError);
}

TEST(TuneCommand, ItsOutputIsAScriptThatGivesTheTimeItPromises) {
  const Sandbox box;
  // HCCL scatters along a ring, which takes seven latencies where a tree takes three.
  box.Write("s.yaml", R"(
name: "a\ntouch mark"
chip: {base: a2, nic: {latency: 1ms}}
servers: 8
devices_per_server: 1
workload: [{op: scatter, bytes: 8KiB}])");
  const Field tuned = Field::Parse(box.Run({"tune", "s.yaml", "--format", "json"}).out, "out")["tuned"];
  EXPECT_THAT(tuned["env"]["HCCL_ALGO"].Text(), HasSubstr("scatter=level0:NA;level1:N"));
  EXPECT_GT(tuned["gain_percent"].Number(), 25);
  const ProgramOutput run = box.Shell(R"sh(eval "$(hcclsim tune s.yaml)" && test ! -e mark &&
    hcclsim run s.yaml --format json --set "env.HCCL_ALGO='$HCCL_ALGO'" --set "env.HCCL_BUFFSIZE=$HCCL_BUFFSIZE")sh");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(Field::Parse(run.out, "out")["time_us"].Text(), tuned["time_us"].Text());

  const ProgramOutput failing = box.Run({"tune", "s.yaml", "--set", "workload.0.ranks=0-2"});
  EXPECT_EQ(failing.status, 1);
  EXPECT_EQ(failing.out, "");
}

}  // namespace
}  // namespace hcclsim
