#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "program.h"

namespace hcclsim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(CheckCommand, ProvesAScenarioAndSaysWhetherItsBitsRepeat) {
  const Sandbox sandbox;
  sandbox.Write("s.yaml", "{chip: a2, workload: [{op: all_reduce, bytes: 16GiB, algorithm: mesh}]}");
  const ProgramOutput mesh = sandbox.Run({"check", "s.yaml"});
  EXPECT_EQ(mesh.status, 0);
  EXPECT_THAT(mesh.out, AllOf(HasSubstr("proved: "), HasSubstr("bit-reproducible: no")));
  EXPECT_THAT(sandbox.Run({"check", "s.yaml", "--format", "json", "--set", "workload.0.algorithm=ring"}).out,
              AllOf(HasSubstr(R"("proved": true, "bit_reproducible": true)"), HasSubstr(R"("errors": [])")));
}

TEST(CheckCommand, AFailureSaysHowToReproduceItUnlessItIsExpected) {
  const Sandbox sandbox;
  sandbox.Write("it's.yaml", "{chip: a2, workload: [{op: barrier}]}");
  const ProgramOutput failed = sandbox.Run({"check", "it's.yaml", "--set", "workload.0.ranks=0-6"});
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, HasSubstr(R"(hcclsim check 'it'\''s.yaml' --set workload.0.ranks=0-6)"));
  EXPECT_EQ(
      sandbox.Run({"check", "it's.yaml", "--set", "workload.0.ranks=0-6", "--set", "expect.error=deadlock"})
          .status,
      0);
}

TEST(CheckCommand, EveryAlgorithmAndDefaultPassesOnEveryChip) {
  for (const char* chip : {"ideal", "910", "a2", "a3", "950"}) {
    const ProgramOutput output = Sandbox().Run({"check", "--all", "--ranks", "1-3,8,11,12", "--chip", chip});
    EXPECT_EQ(output.status, 0) << output.err;
    EXPECT_THAT(output.out, AllOf(HasSubstr("\ndefault "), testing::Not(HasSubstr("not run"))));
  }
}

TEST(CheckCommand, BadUsageIsRefused) {
  for (const auto& [arguments, text] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"check"}, "or --all"},
           {{"check", "s.yaml", "--all"}, "expected no scenario"},
           {{"check", "s.yaml", "--ranks", "4"}, "goes with --all"},
           {{"check", "--all", "--ranks", "0-3"}, "from 1"},
           {{"check", "--all", "--algorithm", "rung"}, "unknown algorithm"},
           {{"check", "--all", "--algorithm", "8p_ring", "--ranks", "3"}, "nothing to check"},
           {{"check", "--all", "--set", "servers=2"}, "its own servers"}}) {
    const ProgramOutput output = Sandbox().Run(arguments);
    EXPECT_EQ(output.status, 2) << text;
    EXPECT_THAT(output.err, HasSubstr(text));
  }
}

}  // namespace
}  // namespace hcclsim
