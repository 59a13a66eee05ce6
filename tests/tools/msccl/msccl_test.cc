#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "external_data.h"
#include "program.h"
#include "refusal.h"
#include "tools/msccl/msccl_reader.h"
#include "tools/msccl/msccl_scenario.h"
#include "tools/scenario/text_file.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Two gpus: block 0 sends, and block 1 receives. Gpu 0's steps are on lines 4, 5, 8 and 9.
std::string PairSum() { return ReadTextFile(HCCLSIM_SOURCE_DIR "/examples/pair_sum.xml", hccl::kMiB); }

std::string Replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

// "rrc i0 o1" is a step from input chunk 0 to output chunk 1. Gpu g has one block, between its neighbours.
std::string RingFile(const std::string& attributes, const std::vector<std::vector<std::string>>& gpus) {
  const size_t size = gpus.size();
  std::string text = fmt::format("<algo ngpus='{}' {}>", size, attributes);
  for (size_t gpu = 0; gpu < size; ++gpu) {
    text += fmt::format("<gpu id='{}' s_chunks='1'><tb id='0' send='{}' recv='{}' chan='0'>", gpu,
                        (gpu + 1) % size, (gpu + size - 1) % size);
    for (size_t index = 0; index < gpus[gpu].size(); ++index) {
      const std::vector<std::string_view> words = Split(gpus[gpu][index], ' ');
      text += fmt::format(
          "<step s='{}' type='{}' srcbuf='{}' srcoff='{}' dstbuf='{}' dstoff='{}' cnt='1' depid='-1' "
          "deps='-1' hasdep='0'/>",
          index, words[0], words[1][0], words[1].substr(1), words[2][0], words[2].substr(1));
    }
    text += "</tb></gpu>";
  }
  return text + "</algo>";
}

const RunOptions kEveryCheck{.data = true, .prove = true};

std::vector<std::string> ErrorsOf(const Result& result) {
  std::vector<std::string> errors;
  errors.reserve(result.errors.size());
  for (const Failure& error : result.errors)
    errors.push_back(
        fmt::format("{}: {}", kFailureKindNames[static_cast<size_t>(error.kind)], error.message));
  return errors;
}

Result Check(const std::string& path, const std::vector<std::string>& overrides = {}) {
  return RunScenario(ReadScenario(ApplyOverrides(msccl::ScenarioFor(path), overrides)), kEveryCheck);
}

class Msccl : public testing::Test {
 protected:
  std::string Write(const std::string& xml) const { return sandbox_.Write("a.xml", xml); }
  std::vector<std::string> ErrorsWith(const std::string& from, const std::string& to) const {
    return ErrorsOf(Check(Write(Replaced(PairSum(), from, to))));
  }

  Sandbox sandbox_;
};

struct Sample {
  std::string attributes;
  std::vector<std::vector<std::string>> gpus;
  uint64_t sends;  // In all of its calling styles.
};

// Between them, they have every collective and every type of step.
std::vector<Sample> Samples() {
  return {
      {"coll='allreduce' nchunksperloop='3' inplace='1' outofplace='1'",
       {{"s i0 o-1", "rrs i2 o-1", "rrcs i1 o1", "rcs i-1 o0", "r i-1 o2"},
        {"s i1 o-1", "rrs i0 o-1", "rrcs i2 o2", "rcs i-1 o1", "r i-1 o0"},
        {"s i2 o-1", "rrs i1 o-1", "rrcs i0 o0", "rcs i-1 o2", "r i-1 o1"}},
       24},
      {"coll='allgather' nchunksperloop='2' inplace='1' outofplace='1'",
       {{"s i0 o0", "cpy i0 o0", "r i0 o1"}, {"s i0 o1", "nop i-1 o-1", "r i0 o0", "cpy i0 o1"}},
       4},
      {"coll='reducescatter' nchunksperloop='2' inplace='1' outofplace='1'",
       {{"s i1 o0", "rrc i0 o0"}, {"s i0 o0", "r i0 s0", "cpy i1 o0", "re s0 o0"}},
       4},
      {"coll='alltoall' nchunksperloop='2' inplace='0'",
       {{"s i1 o0", "cpy i0 o0", "r i0 o1"}, {"s i0 o1", "cpy i1 o1", "r i1 o0"}},
       2},
      {"coll='broadcast' nchunksperloop='1' inplace='1'", {{"r i0 o0"}, {"s i0 o0"}, {"rcs i0 o0"}}, 2},
      {"coll='reduce' nchunksperloop='1' inplace='0'", {{"rrs i0 o0"}, {"rrc i0 o0"}, {"s i0 o0"}}, 2},
      // The source is overwritten as soon as the send has ended.
      {"coll='custom' nchunksperloop='1' inplace='1'", {{"s i0 o0", "r i0 i0"}, {"s i0 o0", "r i0 i0"}}, 2},
  };
}

TEST_F(Msccl, EveryCollectiveIsRightOnEveryChipAndTransport) {
  for (const auto& [attributes, gpus, sends] : Samples()) {
    const std::string path = Write(RingFile(attributes, gpus));
    for (const std::string chip : {"ideal", "910", "a2", "a3", "950"}) {
      for (const size_t servers : {size_t{1}, gpus.size()}) {
        SCOPED_TRACE(fmt::format("{} on {} x {}", attributes, servers, chip));
        const Result result = Check(path, {"chip=" + chip, fmt::format("servers={}", servers),
                                           fmt::format("devices_per_server={}", gpus.size() / servers)});
        EXPECT_THAT(ErrorsOf(result), IsEmpty());
        EXPECT_EQ(result.transfers, sends);
      }
    }
  }
}

TEST_F(Msccl, FollowsItselfAndBuiltinsWithKernelReductionsAndMoreThanTheStagingBuffer) {
  const std::string own =
      "{op: all_reduce, bytes: 3MiB, dtype: int64, repeat: 2, algorithm: " + Write(PairSum()) + "}";
  const Scenario scenario = ScenarioOf(fmt::format(
      "{{chip: a2, servers: 2, devices_per_server: 1, env: {{HCCL_BUFFSIZE: 1, HCCL_RDMA_QPS_PER_CONNECTION: "
      "2}},"
      " workload: [{0}, {{op: all_gather, bytes: 1MiB}}, {0}, {{op: compute, ranks: 1, time: 1s}}, {0}]}}",
      own));
  EXPECT_THAT(ErrorsOf(RunScenario(scenario, kEveryCheck)), IsEmpty());
}

TEST_F(Msccl, TakesTwoHopsOfHalfTheBuffer) {
  const Result result = Check(Write(PairSum()), {"workload.0.count=12500"});
  // Each hop crosses two links of 1 us, with 25,000 bytes at 25 GB/s.
  EXPECT_EQ(result.time->ps, 2 * (2'000'000 + 1'000'000));
}

TEST_F(Msccl, IsExemptFromTheChipsLimitOnQueues) {
  std::string blocks;
  for (int id = 2; id < 300; ++id) blocks += fmt::format("<tb id='{}' send='-1' recv='-1' chan='0'/>", id);
  const std::string path = Write(Replaced(PairSum(), "</gpu>", blocks + "</gpu>"));
  EXPECT_THAT(ErrorsOf(Check(path, {"chip=a2"})), IsEmpty());
  EXPECT_THAT(msccl::Load(path).warnings,
              ElementsAre(HasSubstr("a.xml:2: <gpu>: MSCCL's own runtime takes at most 216")));
}

TEST_F(Msccl, FindsWhatIsBroken) {
  EXPECT_THAT(ErrorsWith("type=\"rrc\"", "type=\"r\""), Contains(HasSubstr("wrong_result")));
  EXPECT_THAT(ErrorsWith("hasdep=\"1\"", "hasdep=\"0\""),
              ElementsAre(AllOf(HasSubstr("deadlock"),
                                HasSubstr("gpu 0 tb 0 step 1 (s i[0], line 5) waits for gpu 0 tb 1 step 0"),
                                HasSubstr("hasdep"))));
  EXPECT_THAT(
      ErrorsWith("depid=\"1\" deps=\"0\" hasdep=\"0\"", "depid=\"0\" deps=\"1\" hasdep=\"1\""),
      ElementsAre(HasSubstr("wait cycle: gpu 0 tb 0 step 1 (s i[0], line 5) waits for gpu 0 tb 0 step 1")));
  EXPECT_THAT(ErrorsWith("type=\"r\"", "type=\"nop\""),
              ElementsAre(AllOf(HasSubstr("mismatch"),
                                HasSubstr("message 2 to gpu 0 on channel 0, which no step receives"))));
  EXPECT_THAT(ErrorsWith("type=\"s\"", "type=\"nop\""),
              ElementsAre(AllOf(HasSubstr("deadlock"),
                                HasSubstr("message 2 from gpu 0 on channel 0, which no step sends"))));
  EXPECT_THAT(ErrorsWith("cnt=\"1\" depid=\"1\"", "cnt=\"2\" depid=\"1\""),
              ElementsAre(HasSubstr("(s i[0..1], line 5) sends cnt 2, but gpu 1 tb 1 step 1")));
}

TEST_F(Msccl, UnorderedReductionsRace) {
  const std::string block =
      "<tb id='{}' send='-1' recv='-1' chan='0'><step s='0' type='re' srcbuf='i' srcoff='0' dstbuf='o' "
      "dstoff='0' cnt='1' depid='-1' hasdep='0'/></tb>";
  const std::string xml =
      "<algo coll='custom' ngpus='1' nchunksperloop='1' inplace='0'><gpu id='0' s_chunks='0'>" +
      Replaced(block, "{}", "0") + Replaced(block, "{}", "1") + "</gpu></algo>";
  EXPECT_THAT(
      ErrorsOf(Check(Write(xml))),
      ElementsAre(AllOf(HasSubstr("race"), HasSubstr("gpu 0 tb 0 step 0"), HasSubstr("gpu 0 tb 1 step 0"))));
}

TEST_F(Msccl, ALaterMarkedStepReleasesAWaiter) {
  // Gpu 0 then sends its sum only after it has received gpu 1's.
  const std::string xml = Replaced(Replaced(PairSum(), "hasdep=\"1\"", "hasdep=\"0\""),
                                   "hasdep=\"0\"/>\n    </tb>\n  </gpu>", "hasdep=\"1\"/></tb></gpu>");
  const Result result = Check(Write(xml), {"workload.0.count=12500"});
  EXPECT_THAT(ErrorsOf(result), IsEmpty());
  EXPECT_EQ(result.time->ps, 3 * (2'000'000 + 1'000'000));
}

TEST_F(Msccl, BadFilesNameTheLineAndAttribute) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"type=\"rrc\"", "type=\"ra\"", ":8: <step> type: 'ra' is not supported"},
      {"type=\"rrc\"", "type=\"cpyy\"", ":8: <step> type: found 'cpyy'; did you mean 'cpy'"},
      {"type=\"s\"", "type=\"r\"", ":4: <step> type: receives; expected a peer"},
      {"srcoff=\"1\"", "srcoff=\"2\"", ":4: <step> srcoff: 2 with cnt 1 is out of bounds"},
      {"srcbuf=\"i\"", "srcbuf=\"s\"", "within the 0 chunks of the scratch"},
      {"cnt=\"1\"", "cnt=\"1x\"", ":4: <step> cnt: found '1x'; expected a whole number from 1"},
      {"cnt=\"1\"", "", ":4: <step> cnt: missing"},
      {R"(cnt="1")", R"(cnt="1" cnt="2")", ":4: <step> cnt: is given twice"},
      {" s=\"1\"", " s=\"0\"", ":5: <step> s: line 4 has this number too"},
      {"depid=\"1\"", "depid=\"2\"", ":5: <step> depid: found '2'; expected a whole number from 0 to 1"},
      {"deps=\"0\"", "deps=\"2\"", ":5: <step> deps: found '2'"},
      {"send=\"1\"", "send=\"0\"", ":3: <tb> send: is the gpu itself"},
      {"ngpus=\"2\"", "ngpus=\"3\"", ":1: <algo> ngpus: is 3; expected 2"},
      {R"(inplace="1")", R"(inplace="0" outofplace="0")", ":1: <algo> outofplace"},
      {R"(allreduce" ngpus="2" nchunksperloop="2)", R"(allgather" ngpus="2" nchunksperloop="1)",
       "a multiple of ngpus"},
      {R"(allreduce" ngpus="2" nchunksperloop="2)", R"(allgather" ngpus="2" nchunksperloop="3)",
       "a multiple of ngpus"},
      {"</tb>", "<stop/></tb>", ":6: <stop>: expected <step>"},
      {"</tb>", "</tc>", ":6: start-end tags mismatch"},
      {"</gpu>",
       "<tb id='2' send='1' recv='-1' chan='0'><step s='0' type='s' srcbuf='i' srcoff='0' cnt='1' depid='-1' "
       "hasdep='0'/></tb></gpu>",
       ":11: <tb> send: the <tb> on line 3 has this peer"},
  };
  for (const auto& [from, to, expected] : cases) {
    const std::string path = Write(Replaced(PairSum(), from, to));
    EXPECT_THAT(RefusalOf([&] { msccl::Load(path); }), HasSubstr(expected));
  }
}

TEST_F(Msccl, RefusesCallsThatDoNotFitAndRoundsBytes) {
  const std::string path = Write(PairSum());
  for (const auto& [change, expected] :
       {std::pair("servers=3", "needs 2 ranks, not 3"),
        std::pair("workload.0.op=reduce", "cannot run reduce; it runs all_reduce"),
        std::pair("workload.0.in_place=false", "runs only in place"),
        std::pair("workload.0.count=7", "multiple of 2 (8 bytes), such as 8, not 7")}) {
    const std::string assignment = change;
    EXPECT_THAT(RefusalOf([&] { Check(path, {assignment}); }), HasSubstr(expected));
  }
  const Scenario scenario = ScenarioOf(
      "{chip: ideal, servers: 2, workload: [{op: all_reduce, bytes: 200000004, algorithm: " + path + "}]}");
  EXPECT_THAT(scenario.warnings,
              ElementsAre(HasSubstr("run as 200000008"), HasSubstr("meant for 0 to 134217728 bytes")));
}

TEST_F(Msccl, PerfRoundsSizesAndChecks) {
  const ProgramOutput perf = sandbox_.Run({"perf", "all_reduce", "--chip", "a2", "-p", "2", "-b", "12", "-e",
                                           "12", "--algorithm", Write(PairSum()), "--format", "csv"});
  EXPECT_EQ(perf.status, 0) << perf.err;
  EXPECT_THAT(perf.out, AllOf(HasSubstr(",16,"), HasSubstr("success")));
  EXPECT_THAT(perf.err, HasSubstr("rounded up to the multiples of 2"));
}

using PublishedMsccl = ExternalDataTest;

TEST_F(PublishedMsccl, RightFilesPassWithOneTransferPerSend) {
  for (const auto& [name, sends] :
       std::vector<std::pair<std::string, uint64_t>>{{"msccl/allgather_hier_4", 48},
                                                     {"msccl/allreduce_hier_4", 144},
                                                     {"msccl/allreduce_tree_4", 144},
                                                     {"msccl/alltoall_8", 56},
                                                     {"msccl/allreduce_onestep_4", 24},
                                                     {"msccl/allreduce_ring_4", 24},
                                                     {"msccl/allreduce_binomial_tree_64", 252},
                                                     {"msccl/allreduce_halving_doubling_64", 768},
                                                     {"msccl/allgather_teccl_4", 12},
                                                     {"msccl/custom_alltonext_24", 130},
                                                     {"chakra/ring_sendrecv_8/custom_allreduce", 112}}) {
    for (const std::string chip : {"ideal", "a3"}) {
      const Result result = Check(ExternalPath("public/" + name + ".xml"), {"chip=" + chip});
      EXPECT_THAT(ErrorsOf(result), IsEmpty()) << name;
      EXPECT_EQ(result.transfers, sends) << name;
    }
  }
}

TEST_F(PublishedMsccl, TheDeadlockIsGivenWithItsShortestCycle) {
  const Result result = Check(ExternalPath("public/msccl/bad/allgather_taccl_16_deadlock.xml"));
  ASSERT_THAT(ErrorsOf(result),
              ElementsAre(AllOf(HasSubstr("114 thread blocks never finish: wait cycle: gpu 0 tb 0 step 0"),
                                HasSubstr("; gpu 1 tb 0 step 0"))));
  EXPECT_THAT(result.errors[0].ranks, ElementsAre(0, 1));
}

}  // namespace
}  // namespace hcclsim
