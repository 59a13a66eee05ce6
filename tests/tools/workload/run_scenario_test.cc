#include "tools/workload/run_scenario.h"

#include <gmock/gmock.h>

#include <filesystem>

#include "external_data.h"
#include "refusal.h"

namespace hcclsim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// 25 MB over the ideal chip's two links of 25 GB/s and 1 us.
constexpr Duration kOneMessage = Duration::Microseconds(1002);

// `rest` starts on line 3.
Result RunOnFour(const std::string& rest, const RunOptions& options = {}) {
  return RunScenario(ScenarioOf("chip: ideal\nservers: 4\n" + rest), options);
}

std::vector<std::string> Titles(const Result& result) {
  std::vector<std::string> titles(result.errors.size());
  std::ranges::transform(result.errors, titles.begin(), Title);
  return titles;
}

TEST(RunScenario, BandwidthsFollowNcclTests) {
  for (const auto& [op, factor] : {std::pair("all_reduce", 1.5),
                                   {"all_gather", 0.75},
                                   {"reduce_scatter", 0.75},
                                   {"all_to_all", 0.75},
                                   {"scatter", 0.75},
                                   {"broadcast", 1},
                                   {"reduce", 1}}) {
    const OpResult result =
        RunOnFour(std::string("workload: [{bytes: 4MB, repeat: 3, op: ") + op + "}]").ops.at(0);
    EXPECT_DOUBLE_EQ(result.algorithm_bandwidth.bytes_per_second, 12e6 / result.time->InSeconds()) << op;
    EXPECT_DOUBLE_EQ(result.bus_bandwidth.bytes_per_second,
                     result.algorithm_bandwidth.bytes_per_second * factor)
        << op;
  }
}

TEST(RunScenario, StreamsOfOneGroupOverlap) {
  const std::string first =
      "workload: [{op: all_gather, bytes: 100MB}, {op: all_gather, bytes: 100MB, stream: ";
  EXPECT_EQ(RunOnFour(first + "0}]").time, kOneMessage * 6);
  // Two flows share each link, but wait out their latencies together.
  const Result overlapped = RunOnFour(first + "1}]");
  EXPECT_EQ(overlapped.time, Duration::Microseconds(2002) * 3);
  EXPECT_EQ(overlapped.ops.at(1).start, Duration{});
}

TEST(RunScenario, BothMaySendFirstIfTheyReceiveOnAnotherStream) {
  EXPECT_EQ(RunOnFour(R"(workload:
  - {op: send, ranks: 0, peer: 1, bytes: 25MB}
  - {op: send, ranks: 1, peer: 0, bytes: 25MB}
  - {op: recv, ranks: 0, peer: 1, bytes: 25MB, stream: 1}
  - {op: recv, ranks: 1, peer: 0, bytes: 25MB, stream: 1})")
                .time,
            kOneMessage);
}

TEST(RunScenario, AMistakeOnAnotherStreamIsStillAMismatch) {
  const Result result = RunOnFour(R"(workload:
  - {op: all_reduce, ranks: 0-2, bytes: 1KiB}
  - {op: all_reduce, ranks: 3, bytes: 2KiB, stream: 1})");
  EXPECT_THAT(Titles(result), ElementsAre("mismatch (EI0005)"));
  EXPECT_FALSE(result.passed);
  EXPECT_FALSE(result.time);
  EXPECT_FALSE(result.ops.at(0).time);
}

TEST(RunScenario, HoldsTheJobToItsExpectation) {
  const std::string works = "workload: [{op: compute, time: 100us}]\nexpect: ";
  const std::string fails =
      "workload: [{op: reduce, bytes: 4, ranks: 0-2}, {op: reduce, bytes: 8, ranks: 3}]\nexpect: ";
  for (const std::string& text :
       {works + "{time: 101us}", works + "{time: 98us, within: 2us}", works + "{time: 100us, within: 0%}",
        works + "{min_time: 100us, max_time: 100us}", fails + "{error: ei0005}",
        fails + "{error: mismatch}"}) {
    const Result result = RunOnFour(text);
    EXPECT_TRUE(result.passed) << text;
    EXPECT_THAT(Titles(result), testing::Not(testing::Contains("expectation"))) << text;
  }
  for (const std::string& text :
       {works + "{time: 102us}", works + "{time: 98us, within: 1.999999us}", works + "{max_time: 99us}",
        works + "{min_time: 101us}", works + "{error: EI0002}", fails + "{error: race}",
        fails + "{max_time: 1h}"}) {
    const Result result = RunOnFour(text);
    EXPECT_FALSE(result.passed) << text;
    EXPECT_THAT(Titles(result), testing::Contains("expectation")) << text;
    EXPECT_EQ(result.time.has_value(), text.starts_with(works)) << text;
  }
}

TEST(RunScenario, RefusalsPointIntoTheFile) {
  for (const auto& each : {
           std::pair("", "workload: nothing to run"),
           {"workload:\n- op: all_reduce\n  bytes: 4\n  algorithm: rnig", "s.yaml:6: workload.0.algorithm: "},
           {"workload: [{op: barrier}]\nfaults:\n- down: true\n  link: rank9-switch",
            "s.yaml:6: faults.0.link: "},
           {"workload: [{op: compute, time: 1000h, repeat: 9}]", "s.yaml: "},
       }) {
    EXPECT_THAT(RefusalOf([&] { RunOnFour(each.first); }), HasSubstr(each.second));
  }
  EXPECT_THAT(RefusalOf([] {
                RunScenario(ScenarioOf("chip: a2\nworkload:\n- op: all_reduce\n  bytes: 8\n  dtype: uint8"));
              }),
              HasSubstr("s.yaml:5: workload.0.dtype: "));
}

TEST(RunScenario, EveryOpIsRightOnRealDataAndReachesObservers) {
  struct CallCounter : Observer {
    int calls = 0;
    void OnCallEnd(const CallEvent& /*event*/) override { ++calls; }
  } counter;
  const Scenario scenario = ScenarioOf(R"(
chip: ideal
servers: [2, 2]
groups: {three: [3, 0, 1]}
workload:
  - {op: all_reduce, count: 1001, dtype: int32, in_place: true}
  - {op: all_reduce, count: 77, reduce: max, stream: 1}
  - {op: reduce_scatter, count: 5, group: three}
  - {op: reduce_scatter_v, count: [1, 0, 300, 7]}
  - {op: all_gather, bytes: 1KiB}
  - {op: all_gather_v, bytes: [4, 0, 400], group: three}
  - {op: broadcast, bytes: 1KiB, root: 1, group: three}
  - {op: reduce, bytes: 1KiB, root: 2}
  - {op: scatter, bytes: 1KiB, root: 3}
  - {op: all_to_all, bytes: 1KiB}
  - {op: all_to_all_v, matrix: [[4, 8, 0], [0, 0, 400], [12, 4, 4]], group: three}
  - {op: all_to_all_vc, bytes: 1KiB}
  - {op: send, ranks: 3, peer: 0, bytes: 1KiB, group: three}
  - {op: recv, ranks: 0, peer: 3, bytes: 1KiB, group: three, stream: 1}
  - {op: batch_send_recv, pairs: [[0, 2], [2, 0, 8]], bytes: 1KiB}
  - {op: barrier})");
  EXPECT_THAT(Titles(RunScenario(scenario, {.data = true}, {&counter})), testing::IsEmpty());
  EXPECT_EQ(counter.calls, (9 * 4) + (4 * 3) + 1 + 1 + 2);
}

std::vector<std::filesystem::path> FilesIn(const std::string& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(HCCLSIM_SOURCE_DIR "/" + folder)) {
    if (entry.path().extension() == ".yaml") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

std::string Stem(const testing::TestParamInfo<std::filesystem::path>& info) { return info.param.stem(); }

void ExpectPasses(const std::filesystem::path& file, NetworkKind network) {
  const Result result = RunScenario(LoadScenario(file), {.simulation = {.network = network}});
  EXPECT_TRUE(result.has_expectation);
  EXPECT_TRUE(result.passed) << result.errors.front().message;
}

using Case = testing::TestWithParam<std::filesystem::path>;
TEST_P(Case, GivesItsAnswer) { ExpectPasses(GetParam(), NetworkKind::kFlow); }
TEST_P(Case, GivesItsAnswerOnStockSimGrid) { ExpectPasses(GetParam(), NetworkKind::kSimGrid); }
INSTANTIATE_TEST_SUITE_P(Cases, Case, testing::ValuesIn(FilesIn("tests/cases")), Stem);

using Example = testing::TestWithParam<std::filesystem::path>;
TEST_P(Example, MeetsItsExpectation) { ExpectPasses(GetParam(), NetworkKind::kFlow); }
INSTANTIATE_TEST_SUITE_P(Scenarios, Example, testing::ValuesIn(FilesIn("scenarios")), Stem);

using UsersRankTable = ExternalDataTest;

TEST_F(UsersRankTable, RunsOnALeafSpineFabric) {
  const Field document = Field::Parse(R"(
chip: a2
fabric: {kind: leaf_spine, servers_per_leaf: 1, spines: 2, uplink: {bandwidth: 5GB/s}, routing: spray}
workload: [{op: all_reduce, bytes: 100MB}])",
                                      "s.yaml");
  const Field table = Field::Literal(ExternalPath("public/ranktables/v1_0_2x8_mindie.json"), "table");
  const Result result = RunScenario(ReadScenario(document.With("rank_table", table)));
  EXPECT_EQ(result.ranks, 16);
  // The whole vector must cross 10 GB/s of uplinks, and everything else is several times faster.
  EXPECT_GT(result.time, Duration::Microseconds(10'000));
  EXPECT_LT(result.time, Duration::Microseconds(20'000));
}

}  // namespace
}  // namespace hcclsim
