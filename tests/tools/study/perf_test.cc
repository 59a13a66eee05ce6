#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "hccl_core/config/environment.h"
#include "program.h"
#include "tools/scenario/spelling.h"
#include "tools/study/perf_sizes.h"

namespace hcclsim {
namespace {

using hccl::Bytes;
using hccl::kMiB;
using hccl::Op;
using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::vector<Bytes> Sizes(SizeRange range, Op op = Op::kAllReduce, hccl::RankId ranks = 6) {
  return SizesOf(Aligned(range, op, ranks));
}

TEST(PerfSizes, StepByAFactorOrATenthOfTheRange) {
  EXPECT_THAT(Sizes({.min = 1'600'000, .max = 3'000'000, .factor = 1.25}),
              ElementsAre(1'600'000, 2'000'000, 2'500'000));
  EXPECT_THAT(Sizes({.min = 100, .max = 305}),
              ElementsAre(100, 120, 140, 160, 180, 200, 220, 240, 260, 280, 300));
  EXPECT_THAT(Sizes({.min = 7, .max = 7}), ElementsAre(7));
}

TEST(PerfSizes, AlwaysAdvance) {
  EXPECT_THAT(Sizes({.min = 1, .max = 4, .factor = 1.5}), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(Sizes({.min = 1, .max = 3}), ElementsAre(1, 2, 3));
  EXPECT_THAT(Sizes({.min = 1, .max = 3, .factor = 1e300}), ElementsAre(1));
}

TEST(PerfSizes, AreMultiplesOfTheRanksForOpsWithBlocks) {
  EXPECT_THAT(Sizes({.min = 1, .max = 35, .step = 7}, Op::kAllGather), ElementsAre(6, 18, 30));
  EXPECT_THAT(Sizes({.min = 16 * kMiB, .max = 16 * kMiB}, Op::kScatter), ElementsAre(2'796'202 * 6));
  EXPECT_THAT(Sizes({.min = 64 * kMiB, .max = 64 * kMiB}, Op::kAllToAll), ElementsAre(21'845 * 512 * 6));
  EXPECT_THAT(Sizes({.min = 17 * kMiB, .max = 17 * kMiB}, Op::kAllToAll, 65'536), ElementsAre(32 * kMiB));
}

TEST(PerfSizes, RoundCountsUp) {
  EXPECT_EQ(Resized({.op = Op::kBroadcast}, 101, 6).count, 26);
  EXPECT_EQ(Resized({.op = Op::kReduceScatter}, 102, 6).count, 5);
  EXPECT_THAT(Resized({.op = Op::kAllGatherV}, 102, 2).counts, ElementsAre(13, 13));
  EXPECT_EQ(Resized({.op = Op::kAllToAll}, Bytes{4} * 6 * 100, 6).count, 100);
  EXPECT_EQ(Resized({.op = Op::kAllToAllV}, Bytes{4} * 6 * 129, 6).count, 256);
}

class Perf : public testing::Test {
 protected:
  void SetUp() override { ClearVariables(); }
  void TearDown() override { ClearVariables(); }

  static void ClearVariables() {
    for (const std::string_view name : hccl::KnownVariables()) unsetenv(std::string(name).c_str());
    unsetenv("HCCL_BUFSIZE");
  }

  ProgramOutput Run(const std::string& line) const {
    std::vector<std::string> words = {"perf"};
    for (const std::string_view word : Split(line, ' ')) words.emplace_back(word);
    return sandbox.Run(words);
  }

  json RunJson(const std::string& line) const {
    const ProgramOutput output = Run(line + " --format json");
    EXPECT_EQ(output.status, 0) << line << ": " << output.err;
    return json::parse(output.out);
  }

  double Time(const std::string& line) const { return RunJson(line + " -c 0")["ops"][0]["time_us"]; }

 public:
  Sandbox sandbox;
};

// A ring of 4 takes 6 steps, each two 1 us links and a quarter of the bytes at 25 GB/s.
TEST_F(Perf, PrintsHcclTestsLines) {
  const ProgramOutput output = Run("all_reduce_test --chip ideal --servers 4 -b 1600000 -e 6400000 -f 4");
  EXPECT_EQ(output.status, 0);
  EXPECT_EQ(output.out,
            "the minbytes is 1600000, maxbytes is 6400000, iters is 20, warmup_iters is 10\n"
            "data_size(Bytes): | aveg_time(us): | alg_bandwidth(GB/s): | check_result:\n"
            "1600000           | 108.00         | 14.81481             | success\n"
            "6400000           | 396.00         | 16.16162             | success\n");
  EXPECT_EQ(output.err, "hcclsim: trust: textbook machine: no hardware is like it\n");
}

TEST_F(Perf, JsonAndCsvDescribeOneIteration) {
  const std::string line =
      "all_reduce --chip ideal --servers 4 --minbytes=1600000 --maxbytes 6400000 --stepbytes 4800000 --iters "
      "3 "
      "--warmup_iters 0 --check 0 --datatype bfp16 --op max";
  const json ops = RunJson(line)["ops"];
  ASSERT_EQ(ops.size(), 2);
  EXPECT_EQ(ops[1]["bytes"], 6400000);
  EXPECT_EQ(ops[1]["algorithm"], "ring");
  EXPECT_EQ(ops[1]["time_us"], 396);
  EXPECT_NEAR(ops[1]["busbw_GBps"].get<double>(), 1.5 * 6400 / 396, 1e-4);
  EXPECT_EQ(ops[1]["check_result"], "NULL");
  EXPECT_THAT(Run(line + " --format csv").out,
              AllOf(HasSubstr(",check_result\n"), HasSubstr("\nall_reduce,ring,6400000,0,396,")));
}

TEST_F(Perf, ChecksAllElevenOpsUnderHcclTestsNames) {
  for (const std::string op : {"all_reduce", "all_gather", "all_gatherv", "reduce_scatter", "reduce_scatterv",
                               "broadcast", "reduce", "scatter", "alltoall", "alltoallv", "alltoallvc"}) {
    const json result =
        RunJson(op + "_test --chip a2 --servers 3 -p 2 -b 10002 -e 10002 -n 1 -w 1")["ops"][0];
    EXPECT_EQ(Fold(result["op"].get<std::string>()), Fold(op));
    EXPECT_EQ(result["check_result"], "success") << op;
  }
}

TEST_F(Perf, ChecksSizesThatNoMemoryHolds) {
  EXPECT_THAT(Run("all_reduce --chip ideal --servers 8 -b 64G -e 64G").out, EndsWith("| success\n"));
}

TEST_F(Perf, TheSlowerOfHostAndDeviceSetsThePace) {
  const std::string line =
      "all_reduce --chip ideal --servers 4 -b 1600000 -e 1600000 --set chip.expansion.host.host_per_call=";
  EXPECT_EQ(Time(line + "5us"), 108);
  EXPECT_EQ(Time(line + "500us"), 500);
  EXPECT_EQ(Time(line + "500us -t 1"), 108);
}

TEST_F(Perf, AcceleratorPicksTheExpansion) {
  const std::string line =
      "all_reduce --chip ideal --servers 4 -b 1600000 -e 1600000 --set chip.expansion.ai_cpu.call_start=7us";
  EXPECT_EQ(Time(line), 108);
  EXPECT_EQ(Time(line + " -a aicpu_ts"), 115);
}

TEST_F(Perf, TakesTheClusterFromAFileAndFlagsOverIt) {
  sandbox.Write("c.yaml",
                "{chip: ideal, servers: 2, fabric: {link: {bandwidth: 5GB/s, latency: 0us}},"
                " workload: [{op: barrier}], expect: {time: 1s}}");
  const std::string line = "all_gather --scenario c.yaml -b 100000 -e 100000";
  EXPECT_EQ(Time(line), 10);
  EXPECT_EQ(Time(line + " --servers 4"), 15);
  EXPECT_EQ(Time(line + " --set fabric.link.bandwidth=10GB/s"), 5);
  EXPECT_THAT(Run(line).err, HasSubstr("c.yaml:1: workload: `perf` leaves this out"));
}

TEST_F(Perf, RunsAndExplainsTheNamedAlgorithm) {
  // Halving-doubling of 4: 4 steps of 2 us, and 1.5 times the bytes.
  const std::string line = "all_reduce --chip ideal --servers 4 -b 1600000 -e 1600000 --algorithm hd";
  EXPECT_EQ(Time(line), 104);
  EXPECT_NEAR(Time(line + " --network simgrid"), 104, 0.1);
  EXPECT_THAT(Run(line + " --explain").out, HasSubstr("\n\n1600000 bytes, hd: "));
  const json levels = RunJson("all_reduce --chip a2 --servers 2 -b 8K -e 8K --algorithm mesh,ring");
  EXPECT_THAT(levels["ops"][0]["algorithm"].get<std::string>(), AllOf(HasSubstr("mesh"), HasSubstr("ring")));
}

TEST_F(Perf, ReadsHcclsVariablesFromTheShell) {
  const std::string line = "all_reduce --chip a2 -b 32M -e 32M -n 1 -w 0 -c 0";
  const json plain = RunJson(line);
  setenv("HCCL_BUFFSIZE", "1", 1);
  EXPECT_GT(RunJson(line)["transfers"], plain["transfers"]);
  EXPECT_EQ(RunJson(line + " --set env.HCCL_BUFFSIZE=200"), plain);

  setenv("HCCL_CONNECT_TIMEOUT", "300", 1);
  setenv("HCCL_BUFSIZE", "1", 1);
  EXPECT_THAT(Run(line).err, AllOf(HasSubstr("HCCL_CONNECT_TIMEOUT has no effect"),
                                   HasSubstr("did you mean 'HCCL_BUFFSIZE'?")));
  setenv("HCCL_BUFFSIZE", "0", 1);
  const ProgramOutput refused = Run(line);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("EI0001"), HasSubstr("HCCL_BUFFSIZE")));
}

TEST_F(Perf, AJobThatFailsHasNoTime) {
  sandbox.Write("c.yaml", "{chip: ideal, servers: 2, faults: [{link: rank0-switch, down: true}]}");
  const ProgramOutput output = Run("all_reduce --scenario c.yaml -b 1K -e 4K -f 2");
  EXPECT_EQ(output.status, 1);
  EXPECT_THAT(output.out, IsEmpty());
  EXPECT_THAT(output.err, AllOf(HasSubstr("at 1024 bytes"), Not(HasSubstr("2048"))));
}

TEST_F(Perf, RefusesByName) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"-z 1", "zero copy is not modelled"},
      {"-m 1", "symmetric memory is not modelled"},
      {"-s 1", "--nslb"},
      {"-a ccu_ms", "CCU, which is not modelled"},
      {"-i 0", "--stepbytes: 0 repeats"},
      {"-f 1", "--stepfactor"},
      {"-b 0", "--minbytes"},
      {"-b 1G", "64M is below --minbytes, 1G"},
      {"-b 1 -i 1", "limit of 10000 sizes"},
      {"-n 0", "--iters"},
      {"-n 16000000", "limit of"},
      {"-c 3", "--check"},
      {"-d fp17", "--datatype"},
      {"-d hif8", "hif8"},
      {"-r 8", "--root"},
      {"-p 17", "--npus"},
      {"--algorithm rnig", "--algorithm"},
      {"--set workload.0.bytes=1", "makes its own calls"},
  };
  for (const auto& [flags, words] : cases) {
    const ProgramOutput output = Run("reduce --chip a2 " + flags);
    EXPECT_EQ(output.status, 2) << flags;
    EXPECT_THAT(output.err, HasSubstr(words)) << flags;
    EXPECT_THAT(output.out, IsEmpty()) << flags;
  }
  EXPECT_THAT(Run("send --chip a2").err, HasSubstr("all_reduce"));
  EXPECT_THAT(Run("all_reduce").err, HasSubstr("--chip"));
}

}  // namespace
}  // namespace hcclsim
