#include "tools/scenario/scenario_reader.h"

#include <gmock/gmock.h>

#include "program.h"
#include "refusal.h"

namespace hcclsim {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Refusals = std::vector<std::pair<std::string, std::string>>;

// What follows is on line 4.
constexpr const char* kEightRanks = "chip: ideal\nservers: 8\ngroups: {high: [7, 4-6]}\n";

Scenario WithStep(const std::string& step) {
  return ScenarioOf(kEightRanks + ("workload: [{" + step + "}]"));
}

void ExpectRefusals(const std::string& start, const Refusals& cases) {
  for (const auto& each : cases) {
    EXPECT_THAT(RefusalOf([&] { ScenarioOf(start + each.first); }), HasSubstr(each.second)) << each.first;
  }
}

TEST(ScenarioReader, PlacesRanks) {
  EXPECT_EQ(ScenarioOf("{chip: 910, servers: 2}").cluster.ranks.size(), 16);
  EXPECT_EQ(ScenarioOf("{chip: a2, devices_per_server: 16}").cluster.ranks.size(), 16);
  EXPECT_THAT(ScenarioOf("{chip: a3, servers: 2}").cluster.ranks.back(), FieldsAre(0, 1, 15));
  const auto unequal =
      ElementsAre(FieldsAre(0, 0, 0), FieldsAre(0, 0, 1), FieldsAre(0, 1, 0), FieldsAre(1, 2, 0));
  EXPECT_THAT(ScenarioOf("{chip: a3, servers: [2, 1, 1], servers_per_superpod: 2}").cluster.ranks, unequal);
  EXPECT_THAT(
      ScenarioOf("{chip: a3, servers: 3, devices_per_server: [2, 1, 1], servers_per_superpod: [2, 1]}")
          .cluster.ranks,
      unequal);
  EXPECT_EQ(ScenarioOf("{chip: a2, servers: 8192}").cluster.ranks.size(), 65536);
}

TEST(ScenarioReader, RefusesImpossibleClusters) {
  ExpectRefusals("", {{"# nothing", "s.yaml:1: the scenario is empty"},
                      {"- chip: a2", "found a list"},
                      {"servers: 2", "chip: missing"},
                      {"{chip: a3, servers: 3, servers_per_superpod: [1, 1]}", "add up to the 3 servers"}});
  ExpectRefusals("chip: a2\n", {{"server: 2", "s.yaml:2: unknown key 'server'; did you mean 'servers'?"},
                                {"servers: 0", "s.yaml:2: servers: 0 is out of range"},
                                {"servers: 8193", "65544 ranks are more than the limit of 65536"},
                                {"servers: []", "at least one server"},
                                {"devices_per_server: 17", "holds 16"},
                                {"servers: 3\ndevices_per_server: [8, 8]", "each of the 3 servers"},
                                {"servers: [8]\ndevices_per_server: 8", "one of the two"},
                                {"servers_per_superpod: 2", "has no superpods"},
                                {"servers: 2\nrank_table: r.json", "one of the two"},
                                {"rank_table: r.json", "s.yaml:2: rank_table: r.json: cannot read"},
                                {"topology_file: t.json", "goes with a rank_table"},
                                {"format: 2", "format 1 only"}});
}

TEST(ScenarioReader, ReadsARankTableBesideTheFile) {
  const Sandbox box;
  const std::string path = box.Write("job/s.yaml", "{chip: a2, rank_table: r.json}");
  const auto write_table = [&](const std::string& rank) {
    box.Write("job/r.json", R"({"status": "completed", "version": "1.0", "server_count": "1", "server_list": [
        {"server_id": "a", "device": [{"device_id": "5", "rank_id": )" +
                                rank + "}]}]}");
  };
  write_table("0");
  const Scenario scenario = LoadScenario(path);
  EXPECT_THAT(scenario.cluster.ranks, ElementsAre(FieldsAre(0, 0, 5)));
  EXPECT_THAT(scenario.warnings, ElementsAre(HasSubstr("r.json:2")));
  write_table(R"("1")");
  EXPECT_THAT(RefusalOf([&] { LoadScenario(path); }), HasSubstr("EI0014"));
}

TEST(ScenarioReader, BytesAreTheLargerBuffer) {
  struct Case {
    std::string step;
    uint64_t count;
    uint64_t bytes;
  };
  for (const auto& [text, count, bytes] :
       std::vector<Case>{{"op: AllReduce, bytes: 1KiB, dtype: FP16", 512, 1024},
                         {"op: all-gather, bytes: 1KiB", 32, 1024},
                         {"op: reduce_scatter, count: 3, dtype: bfp16", 3, 48},
                         {"op: scatter, group: high, bytes: 1KiB", 64, 1024},
                         {"op: alltoallv, bytes: 1KiB", 32, 1024},
                         {"op: barrier", 0, 0}}) {
    const Scenario scenario = WithStep(text);
    EXPECT_EQ(scenario.steps[0].calls.at(0)->count, count) << text;
    EXPECT_EQ(scenario.steps[0].bytes, bytes) << text;
    EXPECT_THAT(scenario.warnings, IsEmpty());
  }
}

TEST(ScenarioReader, SaysWhenItRoundsUp) {
  const Scenario scenario = WithStep("op: all_gather, bytes: 33");
  EXPECT_EQ(scenario.steps[0].bytes, 2 * 4 * 8);
  EXPECT_THAT(scenario.warnings, ElementsAre(HasSubstr("s.yaml:4: workload.0.bytes: 33 bytes run as 64")));
}

TEST(ScenarioReader, SizesForEachRank) {
  const Step blocks = WithStep("op: all_gather_v, group: high, bytes: [4, 0, 8, 1K]").steps[0];
  EXPECT_THAT(blocks.calls[0]->counts, ElementsAre(1, 0, 2, 256));
  EXPECT_EQ(blocks.bytes, 1036);
  EXPECT_THAT(WithStep("op: reduce_scatter_v, group: high, bytes: 32").steps[0].calls[0]->counts,
              ElementsAre(2, 2, 2, 2));

  const Sandbox box;
  box.Write("m.csv", "0,40\n4,8\n");
  const std::string path = box.Write("s.yaml",
                                     "{chip: ideal, servers: 2, workload: [{op: all_to_all_v, matrix: m.csv},"
                                     "{op: all_to_all_vc, matrix: [[0, 40], [4, 8]]}]}");
  for (const Step& step : LoadScenario(path).steps) {
    EXPECT_THAT(step.calls[0]->counts, ElementsAre(0, 10, 1, 2));
    EXPECT_EQ(step.bytes, 48);  // What rank 1 receives.
  }
}

TEST(ScenarioReader, RankNumbersAreClusterRanks) {
  const Step broadcast = WithStep("op: broadcast, group: high, root: 5, ranks: '4, 7', bytes: 4").steps[0];
  EXPECT_EQ(broadcast.calls[0]->root, 2);
  EXPECT_THAT(broadcast.callers, ElementsAre(1, 0));
  EXPECT_THAT(WithStep("op: compute, ranks: 1-7:3, time: 1us").steps[0].callers, ElementsAre(1, 4, 7));

  const Step batch =
      WithStep("op: batch_send_recv, group: high, bytes: 8, pairs: [[7, 4], [4, 6, 40]]").steps[0];
  ASSERT_THAT(batch.callers, ElementsAre(0, 1, 3));
  EXPECT_THAT(batch.CallOf(1)->messages, ElementsAre(FieldsAre(false, 0, 2), FieldsAre(true, 3, 10)));
  EXPECT_EQ(batch.bytes, 40);
}

TEST(ScenarioReader, NamedStreamsTakeFreeNumbers) {
  const Scenario scenario =
      WithStep("op: barrier, stream: comm}, {op: barrier, stream: 1}, {op: barrier, stream: comm");
  EXPECT_THAT((std::vector{scenario.steps[0].stream, scenario.steps[1].stream, scenario.steps[2].stream}),
              ElementsAre(2, 1, 2));
}

TEST(ScenarioReader, RefusesImpossibleSteps) {
  ExpectRefusals(std::string(kEightRanks) + "workload:\n  - ",
                 {{"{op: all_redcue}",
                   "s.yaml:5: workload.0.op: unknown value 'all_redcue'; did you mean 'all_reduce'?"},
                  {"{op: all_reduce}", "workload.0.bytes: missing"},
                  {"{op: all_reduce, bytes: 4, root: 1}", "unknown key 'root'"},
                  {"{op: all_reduce, bytes: 4, count: 1}", "more than one of"},
                  {"{op: all_gather, count: 1e13}", "out of range"},
                  {"{op: all_gather_v, group: high, bytes: [64TiB, 4, 4, 4]}", "limit of 64 TiB"},
                  {"{op: all_gather_v, bytes: [4, 4]}", "has 2 sizes; expected 8"},
                  {"{op: all_to_all_v, matrix: [[4]]}", "has 1 rows; expected 8"},
                  {"{op: reduce, bytes: 4, group: high, root: 0}", "rank 0 is not in the group 'high'"},
                  {"{op: barrier, group: hihg}", "did you mean 'high'?"},
                  {"{op: barrier, ranks: 0-8}", "there is no rank 8"},
                  {"{op: barrier, ranks: 3-1}", "backwards"},
                  {"{op: barrier, ranks: -1}", "not a set of ranks"},
                  {"{op: barrier, ranks: [0-2, 2]}", "rank 2 is named twice"},
                  {"{op: barrier, ranks: []}", "at least one rank"},
                  {"{op: barrier, repeat: 0}", "out of range"},
                  {"{op: barrier, repeat: 3000000}", "limit of 16777216 calls"},
                  {"{op: barrier, stream: 256}", "expected 0 to 255"},
                  {"{op: compute, time: 5}", "has no unit"},
                  {"{op: send, peer: 1, bytes: 4}", "ranks: missing"},
                  {"{op: send, ranks: 1, peer: 1, bytes: 4}", "the caller itself"},
                  {"{op: batch_send_recv, pairs: [0, 1], bytes: 4}", "expected [from, to]"},
                  {"{op: batch_send_recv, pairs: [[0, 1]]}", "has no size"},
                  {"{op: batch_send_recv, pairs: [[0, 1, 4]], ranks: 2}", "none of these ranks"}});
}

TEST(ScenarioReader, ReadsFaultsEnvironmentAndExpectation) {
  const Scenario scenario = ScenarioOf(R"(
chip: a2
seed: 7
env: {hccl_buffsize: 64, HCCL_IF_IP: 10.0.0.1}
faults:
  - {at: 1ns, until: 2ns, link: a-b, bandwidth: 50%}
  - {link: a-b, bandwidth: 8Gbps}
  - {link: a-b, down: true}
expect: {time: 200ns, within: 2%})");
  const std::vector<FaultSpec>& faults = scenario.cluster.faults;
  EXPECT_THAT(std::tie(faults[0].at, faults[0].until, faults[0].link, faults[0].fraction),
              FieldsAre(Duration{1000}, Duration{2000}, "a-b", 0.5));
  EXPECT_EQ(faults[1].bandwidth, Bandwidth{1e9});
  EXPECT_THAT(std::tuple(faults[2].at, faults[2].until, faults[2].TakesDown()),
              FieldsAre(Duration{}, Duration::Never(), true));
  EXPECT_EQ(scenario.cluster.seed, 7);
  EXPECT_EQ(scenario.settings.buffer_size, 64 * hccl::kMiB);
  EXPECT_THAT(scenario.settings.without_effect, ElementsAre("HCCL_IF_IP"));
  EXPECT_EQ(scenario.expectation->within, Duration::Nanoseconds(4));

  ExpectRefusals(kEightRanks,
                 {{"env:\n  HCCL_BUFFSIZE: 0", "s.yaml:5: env.HCCL_BUFFSIZE: EI0001"},
                  {"env: {HCCL_BUFSIZE: 1}", "did you mean 'HCCL_BUFFSIZE'?"},
                  {"faults: [{link: a-b}]", "either `down: true` or a bandwidth"},
                  {"faults: [{link: a-b, down: true, bandwidth: 5%}]", "does not go with `bandwidth`"},
                  {"faults: [{link: a-b, bandwidth: 0.5}]", "has no unit"},
                  {"faults: [{link: a-b, bandwidth: 150%}]", "at most 100%"},
                  {"faults: [{link: a-b, down: true, at: 2ms, until: 1ms}]", "after `at`"},
                  {"expect: {}", "either an error, or time"},
                  {"expect: {time: 1ms, error: EI0002}", "either an error, or time"},
                  {"expect: {max_time: 1ms, within: 2%}", "goes with time"},
                  {"expect: {min_time: 2ms, max_time: 1ms}", "up to max_time"},
                  {"expect: {time: 1ms, within: 2}", "a percentage such as 2%"},
                  {"expect: {error: EI2}", "four digits"},
                  {"expect: {error: dedlock}", "did you mean 'deadlock'?"},
                  {"sweep: {servers: 4}", "expected a list"},
                  {"sweep: {fabirc.spines: [4]}", "did you mean 'fabric'?"}});
}

TEST(ScenarioReader, OverridesAreBlamedOnTheirFlag) {
  const Sandbox box;
  const std::string path =
      box.Write("s.yaml", "{chip: a2, workload: [{op: all_reduce, bytes: 4}], expect: {time: 1us}}");
  const Scenario scenario =
      LoadScenario(path, {"chip.nic.bandwidth=400Gbps", "servers=[2, 3]", "workload.0.bytes=1MiB",
                          "workload.1={op: barrier}", "expect=null", "env.HCCL_ALGO=level0:NA;level1:ring"});
  EXPECT_EQ(scenario.cluster.chip.nic.bandwidth, Bandwidth{50e9});
  EXPECT_EQ(scenario.cluster.chip.name, "a2");
  EXPECT_EQ(scenario.cluster.ranks.size(), 5);
  EXPECT_EQ(scenario.steps[0].bytes, hccl::kMiB);
  EXPECT_EQ(scenario.steps.at(1).OpName(), "barrier");
  EXPECT_FALSE(scenario.expectation);
  EXPECT_EQ(scenario.settings.algo[0][1], hccl::LevelChoice::kRing);
  for (const std::string flag : {"servers", "servers=", "servers=x", "servers=[1", "srevers=2",
                                 "workload.7.bytes=4", "chip.nic.x=1"}) {
    EXPECT_THAT(RefusalOf([&] { LoadScenario(path, {flag}); }),
                testing::StartsWith("--set '" + flag + "': "));
  }
}

}  // namespace
}  // namespace hcclsim
