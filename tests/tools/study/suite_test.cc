#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <pugixml.hpp>

#include "program.h"
#include "tools/scenario/text_file.h"

namespace hcclsim {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// On 4 ranks a ring takes 6 x (32 MB / 25 GB/s + 2 us) = 7692 us, and halving-doubling 7688 us.
std::string Job(std::string_view algorithm, std::string_view more = "") {
  return fmt::format(
      "chip: ideal\nservers: 4\nworkload:\n- {{op: compute, time: 1s}}\n"
      "- {{op: all_reduce, bytes: 128MB, algorithm: {}}}\n{}",
      algorithm, more);
}
constexpr std::string_view kHalfRate = "fabric: {link: 12.5GB/s}\n";

class TestCommand : public testing::Test {
 protected:
  std::string Test(int status, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"test", "suite"});
    const ProgramOutput run = box_.Run(options);
    EXPECT_EQ(run.status, status) << run.out << run.err;
    return run.out;
  }

  Sandbox box_;
};

TEST_F(TestCommand, NeedsScenariosAndBaselines) {
  Test(2);
  box_.Write("suite/chip.yaml", "base: a2");
  EXPECT_THAT(Test(1, {"--update"}), HasSubstr("no scenarios found"));
  box_.Write("suite/deep/a.yaml", Job("ring"));
  EXPECT_THAT(Test(1), HasSubstr("no baseline"));
  Test(0, {"--update"});
  EXPECT_EQ(box_.Read("suite/deep/baselines/a.baseline.json"), R"({"format": 1,
 "ranks": 4,
 "time_us": 1007692,
 "ops": [
  {"op": "compute", "bytes": 0, "algorithm": "", "time_us": 1000000},
  {"op": "all_reduce", "bytes": 128000000, "algorithm": "ring", "time_us": 7692}],
 "errors": []}
)");
  EXPECT_THAT(Test(0), AllOf(HasSubstr("chip.yaml (a chip profile)"), HasSubstr("1 passed, 1 skipped")));

  std::filesystem::rename(box_.PathOf("suite/deep/a.yaml"), box_.PathOf("suite/deep/b.YML"));
  EXPECT_THAT(Test(1), HasSubstr("its scenario is gone"));
  Test(0, {"--update"});
  Test(0);
}

TEST_F(TestCommand, SaysWhichOpMovedEvenIfTheTotalHidesIt) {
  box_.Write("suite/a.yaml", Job("ring"));
  Test(0, {"--update"});
  box_.Write("suite/a.yaml", Job("ring", kHalfRate));
  EXPECT_THAT(Test(1),
              AllOf(HasSubstr("step 1, all_reduce of 128 MB: 7692.000 -> 15372.000 us (+99.8%, slower); "
                              "same algorithm (ring)"),
                    Not(HasSubstr("total")), Not(HasSubstr("step 0"))));
  Test(0, {"--tolerance", "100%"});
  box_.Write("suite/a.yaml", Job("hd"));
  EXPECT_THAT(Test(0), HasSubstr("algorithm changed: ring -> hd"));
  EXPECT_THAT(Test(1, {"--tolerance", "0%"}), HasSubstr("7692.000 -> 7688.000 us (-0.1%, faster)"));
  box_.Write("suite/a.yaml", Job("ring", "- {op: barrier}"));
  EXPECT_THAT(Test(1), HasSubstr("the number of steps changed: 2 -> 3"));
}

TEST_F(TestCommand, ARunThatFailsDoesNotBecomeABaseline) {
  box_.Write("suite/late.yaml", Job("ring", "expect: {max_time: 1s}"));
  box_.Write("suite/stuck.yaml",
             Job("ring", "- {op: recv, ranks: 0, peer: 1, bytes: 8}\nexpect: {error: EI0002}"));
  EXPECT_THAT(Test(1, {"--update"}),
              AllOf(HasSubstr("expected at most 1000000 us"), HasSubstr("updated  stuck.yaml")));
  EXPECT_FALSE(std::filesystem::exists(box_.PathOf("suite/baselines/late.baseline.json")));
  std::filesystem::remove(box_.PathOf("suite/late.yaml"));
  Test(0);
  box_.Write("suite/stuck.yaml", Job("ring"));
  EXPECT_THAT(Test(1), HasSubstr("(EI0002) -> success"));
}

TEST_F(TestCommand, AWrongAlgorithmFailsEvenAtTheRightTime) {
  std::string xml = ReadTextFile(HCCLSIM_SOURCE_DIR "/examples/pair_sum.xml", hccl::kMiB);
  box_.Write("suite/sum.xml", xml);
  box_.Write("suite/a.yaml",
             "{chip: ideal, servers: 2, workload: [{op: all_reduce, bytes: 1MiB, algorithm: sum.xml}]}");
  Test(0, {"--update"});
  box_.Write("suite/sum.xml", xml.replace(xml.find("rrc"), 3, "r"));
  EXPECT_THAT(Test(1), HasSubstr("wrong_result"));
  Test(0, {"--no-proof"});
}

TEST_F(TestCommand, BadFilesAreErrorsAndTheRestStillRun) {
  box_.Write("suite/good.yaml", Job("ring"));
  box_.Write("suite/new.yaml", Job("ring"));
  Test(0, {"--update"});
  box_.Write("suite/baselines/new.baseline.json", R"({"format": 2})");
  box_.Write("suite/<a&\"\x01\xFF>.yaml", "{chip: a2, servers: 1, worklod: []}");
  box_.Write("suite/chip.yaml", "{base: a2, nic: {latency: 3}}");
  box_.Write("suite/compose.yaml", "services: {}");
  box_.Write("suite/unknown.yaml", Job("ring"));
  EXPECT_THAT(Test(2, {"--junit", "out.xml"}),
              AllOf(HasSubstr("did you mean 'workload'"), HasSubstr("format 1 only")));

  pugi::xml_document xml;
  ASSERT_TRUE(xml.load_file(box_.PathOf("out.xml").c_str()));
  const pugi::xml_node suite = xml.child("testsuites").child("testsuite");
  std::vector<std::string> cases;
  for (const pugi::xml_node one : suite)
    cases.push_back(fmt::format("{} {}", one.attribute("name").value(), one.first_child().name()));
  EXPECT_THAT(cases,
              testing::ElementsAre("<a&\"\uFFFD\uFFFD>.yaml error", "chip.yaml error", "compose.yaml skipped",
                                   "good.yaml ", "new.yaml error", "unknown.yaml failure"));
  EXPECT_EQ(suite.attribute("failures").as_int(), 1);
  EXPECT_EQ(suite.attribute("errors").as_int(), 3);
}

}  // namespace
}  // namespace hcclsim
