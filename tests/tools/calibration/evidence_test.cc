#include "tools/calibration/evidence.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "external_data.h"
#include "program.h"
#include "refusal.h"
#include "tools/calibration/link_rates.h"
#include "tools/scenario/chip_reader.h"

namespace hcclsim {
namespace {

using hccl::DataType;
using hccl::Op;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kHeader = "collective,ranks,servers,dtype,bytes,time_us\n";
constexpr std::string_view kHcclRun =
    "the minbytes is 8192, maxbytes is 8192, iters is 20, warmup_iters is 10\n"
    "data_size(Bytes): | aveg_time(us): | alg_bandwidth(GB/s): | check_result:\n"
    "8192              | 100.25         | 0.08172              | success\n";

Evidence EvidenceIn(const std::string& text, const std::string& name = "t.csv",
                    const StatedConditions& flags = {}, const std::string& chip = "a2") {
  return ReadEvidence({Sandbox().Write(name, text)}, flags, LoadChip(chip));
}

// In GB/s or as an efficiency, for a chip whose efficiencies are 50%.
std::map<std::string, double> RatesIn(const Evidence& evidence, const std::string& base = "a2") {
  std::vector<std::string> notes;
  const ChipProfile chip = ReadChip(Field::ParseInline(
      fmt::format("{{base: {}, device: {{inline_reduce_efficiency: 50%, rdma_efficiency: 50%}}}}", base),
      "chip"));
  std::map<std::string, double> rates = CostsFromTransfers(evidence.transfers, chip, notes);
  for (auto& [key, cost] : rates)
    cost = std::round((key.ends_with("efficiency") ? 1 : 1e-3) / cost * 100) / 100;
  return rates;
}

TEST(TimingTable, ReadsTheSameHoweverItWasSaved) {
  for (const std::string& text : {
           fmt::format("{}all_gather,16,2,fp16,1048576,1234.5\n", kHeader),
           fmt::format("\xEF\xBB\xBFOur ranks, bytes and time_us\r\n\r\n{0},,,\r\n# "
                       "x\r\n{0}AllGather,16,2,half,1MiB,1.2345ms",
                       kHeader),
           std::string("Collective;Ranks;Dtype;Bytes;Time (µs)\nALL_GATHER;16;FP16;1.048.576;1.234,5\n"),
           std::string("op\tranks\tdatatype\tsize_bytes\ttime_ms\thost\nall_gather\t16\tfp16\t1048576\t1,"
                       "2345\tnode7\n"),
           std::string(
               "time_us,bytes,dtype,ranks,collective\n\"1,234.5\",\"1,048,576\",fp16,16,all_gather\n"),
           std::string("| op | ranks | dtype | bytes | time_us |\n|---|---|---|---|--:|\n| all_gather | 16 | "
                       "fp16 | 1M | 1234.5 |\n"),
       }) {
    const std::vector<Measurement> read = EvidenceIn(text).measurements;
    ASSERT_EQ(read.size(), 1) << text;
    EXPECT_EQ(read[0].conditions, (Conditions{Op::kAllGather, 16, 2, DataType::FP16})) << text;
    EXPECT_EQ(read[0].bytes, 1048576) << text;
    EXPECT_THAT(read[0].times_us, ElementsAre(testing::DoubleEq(1234.5))) << text;
  }
}

TEST(TimingTable, RowsOutrankFlagsAndRepeatsAreJoined) {
  StatedConditions flags{.env = {{"HCCL_BUFFSIZE", "64"}}};
  flags.Set("device_time", Field::Literal("true", "flag"));
  flags.Set("collective", Field::Literal("broadcast", "flag"));
  const std::vector<Measurement> read = EvidenceIn(
                                            "ranks,bytes,time_us,device_time,env,HCCL_BUFFSIZE\n2,8,1\n2,8,2,"
                                            ",,\n4,8,3,no,HCCL_OP_EXPANSION_MODE=AIV,256\n",
                                            "t.csv", flags)
                                            .measurements;
  ASSERT_EQ(read.size(), 2);
  EXPECT_EQ(read[0].conditions, (Conditions{Op::kBroadcast, 2, 1, DataType::FP32, true, flags.env}));
  EXPECT_THAT(read[0].times_us, ElementsAre(1, 2));
  EXPECT_FALSE(read[1].conditions.device_time);
  EXPECT_EQ(read[1].conditions.env, (Variables{{"HCCL_BUFFSIZE", "256"}, {"HCCL_OP_EXPANSION_MODE", "AIV"}}));
}

TEST(TimingTable, NamesTheLineAndTheCause) {
  for (const auto& each : {std::pair("all_reduce,8,1,fp16,1024,0", "t.csv:2: time_us: '0' is out of range"),
                           {"all_reduce,8,1,fp16,1024,\"1,234\"", "decimals or thousands"},
                           {"all_reduce,8,1,fp16,1024,12,5", "7 cells"},
                           {"all_reduce,8,1,fp16,1024", "t.csv:2: time_us: the cell is empty"},
                           {"all_reduce,8,1,fp16,0,5", "from 1 byte"},
                           {"all_reduce,8,3,fp16,1024,5", "do not spread evenly"},
                           {"all_redcue,8,1,fp16,1024,5", "did you mean 'all_reduce'?"},
                           {"", "no timing below the header"}}) {
    EXPECT_THAT(RefusalOf([&] { EvidenceIn(fmt::format("{}{}\n", kHeader, each.first)); }),
                HasSubstr(each.second));
  }
  EXPECT_THAT(RefusalOf([] { EvidenceIn("op,ranks,bytes,time\nreduce,2,8,1\n"); }),
              HasSubstr("t.csv:1: expected one column time_us"));
  EXPECT_THAT(RefusalOf([] { EvidenceIn("hello\n"); }), HasSubstr("expected a log of hccl_test"));
}

TEST(BenchmarkLog, TakesEachRunsConditionsFromItsCommandLine) {
  const std::vector<Measurement> read =
      EvidenceIn(
          fmt::format(
              "[INFO] start\n+ export HCCL_BUFFSIZE=256\n+ mpirun -f hosts -n 8 ./bin/all_reduce_test -n 50 "
              "-d fp16 -p 4 -t 1\n{0}"
              "$ HCCL_OP_EXPANSION_MODE=\"AIV\" mpirun -np 2 /opt/hccl_test/bin/alltoallv_test -b 8K\n{0}",
              kHcclRun),
          "broadcast_16p.log")
          .measurements;
  ASSERT_EQ(read.size(), 2);
  EXPECT_EQ(read[0].conditions,
            (Conditions{Op::kAllReduce, 8, 2, DataType::FP16, true, {{"HCCL_BUFFSIZE", "256"}}}));
  EXPECT_EQ(read[1].conditions, (Conditions{Op::kAllToAllV,
                                            2,
                                            1,
                                            DataType::FP32,
                                            false,
                                            {{"HCCL_BUFFSIZE", "256"}, {"HCCL_OP_EXPANSION_MODE", "AIV"}}}));
  EXPECT_EQ(read[0].bytes, 8192);
  EXPECT_THAT(read[0].times_us, ElementsAre(100.25));
}

TEST(BenchmarkLog, FallsBackOnFlagsAndThenOnItsName) {
  const std::string log(kHcclRun);
  const std::string name = "ReduceScatter_910b3_16p_4nodes_bf16_t1.log";
  EXPECT_EQ(EvidenceIn(log, name).measurements.at(0).conditions,
            (Conditions{Op::kReduceScatter, 16, 4, DataType::BFP16, true}));
  StatedConditions flags;
  flags.Set("ranks", Field::Literal("32", "--ranks"));
  EXPECT_EQ(EvidenceIn(log, name, flags).measurements.at(0).conditions.ranks, 32);
  EXPECT_EQ(EvidenceIn(log, "all_gather_v2.log", flags).measurements.at(0).conditions.op, Op::kAllGather);
  EXPECT_THAT(
      RefusalOf([&] { EvidenceIn(log, "run.log"); }),
      HasSubstr(
          "run.log:3: nothing says which collective ran (give --op) or on how many ranks (give --ranks)"));
  EXPECT_THAT(RefusalOf([&] { EvidenceIn(log + "16384 | 10", name); }),
              HasSubstr(":4: the row is cut short"));
  const Evidence failed = EvidenceIn(log + "16384 | 101.00 | 0.16 | failed\n", name);
  EXPECT_EQ(failed.measurements.size(), 1);
  EXPECT_THAT(failed.notes, Contains(HasSubstr(":4: left out, as its check failed")));
}

TEST(BenchmarkLog, ReadsNcclTests) {
  const std::vector<Measurement> read = EvidenceIn(R"(# Collective test starting: all_gather_perf
# nThread 1 nGpus 1 minBytes 8 maxBytes 1024 step: 2(factor) warmup iters: 5 iters: 20
#  Rank  0 Group  0 Pid    101 on      left device  0 [0x07] NVIDIA A100
#  Rank  1 Group  0 Pid    102 on      left device  1 [0x0a] NVIDIA A100
#  Rank  2 Group  0 Pid    103 on     right device  0 [0x07] NVIDIA A100
#  Rank  3 Group  0 Pid    104 on     right device  1 [0x0a] NVIDIA A100
#                                                out-of-place                       in-place
#   size    count    type   redop    root     time   algbw   busbw #wrong     time   algbw   busbw #wrong
#    (B) (elements)                           (us)  (GB/s)  (GB/s)            (us)  (GB/s)  (GB/s)
       0        0    half    none      -1     0.20    0.00    0.00      0     0.10    0.00    0.00      0
left:101:101 [0] NCCL INFO comm 0x1 rank 0
    1024      128    half    none      -1    12.50    0.08    0.06      0    11.00    0.09    0.07      0
# Avg bus bandwidth    : 0.06
)",
                                                   "out.txt")
                                            .measurements;
  ASSERT_EQ(read.size(), 1);
  EXPECT_EQ(read[0].conditions, (Conditions{Op::kAllGather, 4, 2, DataType::FP16}));
  EXPECT_THAT(read[0].times_us, ElementsAre(12.5));
}

std::string TaskEvent(std::string_view name, std::string_view link, int peer, int start_us, int duration_us,
                      int bytes) {
  return fmt::format(
      R"json({{"name": "{}", "ph": "X", "pid": 1, "ts": "17000000000{:05}.125", "dur": {}, "args": {{"link type": "{}",
      "src rank": 0, "dst rank": {}, "transport type": "SDMA", "size(Byte)": {}}}}})json",
      name, start_us, duration_us, link, peer, bytes);
}

TEST(ProfilerJson, TasksThatOverlapShareASwitchPortButNotAMesh) {
  const std::string trace = fmt::format(
      R"({{"traceEvents": [{}, {}, {}, {}, {}]}})", TaskEvent("Memcpy", "HCCS", 1, 0, 100, 2'000'000),
      TaskEvent("Memcpy", "HCCS", 2, 0, 100, 2'000'000), TaskEvent("Memcpy", "HCCS", 1, 200, 90, 1000),
      TaskEvent("Reduce_Inline", "HCCS", 1, 300, 125, 2'000'000),
      TaskEvent("Memcpy", "ON_CHIP", 0, 500, 10, 5'000'000));
  using Rates = std::map<std::string, double>;
  EXPECT_EQ(RatesIn(EvidenceIn(trace)),
            (Rates{{"mesh.bandwidth", 20}, {"device.inline_reduce_efficiency", 0.8}, {"device.copy", 500}}));
  EXPECT_EQ(RatesIn(EvidenceIn(trace, "t.json", {}, "a3"), "a3").at("switch.bandwidth"), 40);
}

TEST(ProfilerJson, CommunicationTotalsAllowForReductionsAndTheWire) {
  const std::string links =
      R"({"Communication Bandwidth Info": {"HCCS": {"Size Distribution": {"2.0": [3, 0.6], "0.01": [1, 9]}},
      "RDMA": {"Size Distribution": {"12.0": [1, 1.0]}}, "SDMA": {"Size Distribution": {"5.0": [1, 1.0]}}}})";
  const std::string text = fmt::format(
      R"({{"step1": {{"collective": {{"hcom_allReduce__1@2": {0}, "Total Op Info": {0}}}}}}})", links);
  // Half of the bytes take twice as long as a copy.
  EXPECT_EQ(RatesIn(EvidenceIn(text)),
            (std::map<std::string, double>{{"mesh.bandwidth", 15}, {"nic.bandwidth", 24}}));
  EXPECT_THAT(RefusalOf([&] { EvidenceIn(text.substr(0, 150), "cut.json"); }),
              HasSubstr("cut.json: parse error at line 2"));
  EXPECT_THAT(RefusalOf([&] { EvidenceIn("{}"); }), HasSubstr("no transfer of 1 MB or more"));
}

using RealProfile = ExternalDataTest;

TEST_F(RealProfile, BothFilesHoldTheTransfersThatTheProfilerTotals) {
  for (const char* name : {"communication.json", "trace_view.json"}) {
    Transfers total;
    for (const Transfers& each :
         ReadEvidence({ExternalPath("public/profiles/ddp_8p/rank0") / name}, {}, LoadChip("a2")).transfers) {
      if (each.link == LinkType::kHccs)
        total = {.bytes = total.bytes + each.bytes, .seconds = total.seconds + each.seconds};
    }
    EXPECT_NEAR(total.bytes / 1e6, 427.596, 0.001) << name;
    EXPECT_NEAR(total.bytes / total.seconds / 1e9, 15.65, 0.01) << name;
  }
}

}  // namespace
}  // namespace hcclsim
