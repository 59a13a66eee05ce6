#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>

#include "program.h"
#include "tools/scenario/spelling.h"
#include "tools/scenario/text_file.h"

namespace hcclsim {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// 14 steps of 2 us + 32 MiB / 25 GB/s.
constexpr const char* kRing = HCCLSIM_SOURCE_DIR "/tests/cases/ring.yaml";
constexpr const char* kHang = HCCLSIM_SOURCE_DIR "/tests/cases/both_send_first.yaml";

TEST(RunCommand, SaysWhy) {
  const std::string incast =
      "{chip: ideal, servers: 4, workload: [{op: batch_send_recv, bytes: 25MB, pairs: [[1, 0], [2, 0], [3, "
      "0]]}]}";
  const Sandbox sandbox;
  sandbox.Write("s.yaml", incast);
  const json why = json::parse(sandbox.Run({"run", "s.yaml", "--why", "--format", "json"}).out)["why"];
  EXPECT_EQ(why["ops"].at(0)["contention_us"], 2000);
  EXPECT_EQ(why["bound_us"], 3000);
  EXPECT_EQ(why["culprits"].at(0)["name"], "rank0-switch");
  EXPECT_EQ(why["busiest_links"].at(0)["colliding"].size(), 3);
  EXPECT_EQ(why["path"].back()["end_us"], 3002);
  EXPECT_THAT(sandbox.Run({"run", "s.yaml", "--why"}).out,
              ContainsRegex("rank0-switch +switch +99.9% +75.000 +3 +1>0 2>0 3>0"));
  EXPECT_FALSE(json::parse(sandbox.Run({"run", "s.yaml", "--format", "json"}).out).contains("why"));
  EXPECT_EQ(sandbox.Run({"run", "s.yaml", "--why", "--format", "csv"}).status, 2);
}

TEST(RunCommand, WritesJson) {
  const ProgramOutput run = Sandbox().Run({"run", kRing, "--format", "json"});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(run.err, "");
  EXPECT_THAT(run.out, HasSubstr(R"("time_us": 18818.48192,)"));
  const json result = json::parse(run.out);
  EXPECT_EQ(result["format"], 1);
  EXPECT_EQ(result["ranks"], 8);
  EXPECT_EQ(result["transfers"], 14 * 8);
  EXPECT_GT(result["tasks"], 14 * 8);
  EXPECT_THAT(result["digest"].get<std::string>(), testing::MatchesRegex("[0-9a-f]{16}"));
  EXPECT_EQ(result["errors"], json::array());
  const json& op = result["ops"].at(0);
  EXPECT_EQ(op["op"], "all_reduce");
  EXPECT_EQ(op["algorithm"], "ring");
  EXPECT_EQ(op["bytes"], 268435456);
  EXPECT_EQ(op["start_us"], 0);
  EXPECT_NEAR(op["algbw_GBps"], 268435.456 / 18818.48192, 1e-5);
  EXPECT_NEAR(op["busbw_GBps"], 1.75 * 268435.456 / 18818.48192, 1e-5);
}

TEST(RunCommand, WritesATableAndCsv) {
  const Sandbox box;
  EXPECT_THAT(box.Run({"run", kRing}).out,
              ContainsRegex("all_reduce +ring +256 MiB +0.000 +18818.482 +14.26 +24.96\n"));
  EXPECT_EQ(box.Run({"run", "--format=CSV", "--set", R"(workload.0.name='=a,"b"')", kRing}).out,
            "op,algorithm,bytes,start_us,time_us,algbw_GBps,busbw_GBps,repeat,group,name\n"
            "all_reduce,ring,268435456,0,18818.48192,14.26446,24.9628,1,world,\"'=a,\"\"b\"\"\"\n");
}

TEST(RunCommand, GivesTheSameBytesTwice) {
  const Sandbox box;
  const std::vector<std::string> arguments = {"run", HCCLSIM_SOURCE_DIR "/scenarios/two_racks.yaml",
                                              "--format", "json"};
  const ProgramOutput first = box.Run(arguments);
  ASSERT_EQ(first.status, 0) << first.err;
  EXPECT_EQ(first.out, box.Run(arguments).out);
}

TEST(RunCommand, KeepsTextAndSaysWhatItLeftOut) {
  const Sandbox box;
  box.Write("s.yaml",
            "\xEF\xBB\xBFName: 'é \"q\" \\'\r\nchip: 910B\r\nenv: {HCCL_IF_IP: 10.0.0.1}\r\nsweep: {seed: "
            "[1, 2]}\r\n"
            "workload: [{op: AllReduce, bytes: 1001}]\r\n");
  const ProgramOutput run = box.Run({"run", "s.yaml", "--format", "json", "--explain", "--data"});
  ASSERT_EQ(run.status, 0) << run.err;
  const json result = json::parse(run.out);
  EXPECT_EQ(result["name"], "é \"q\" \\");
  EXPECT_EQ(result["env_without_effect"], json::array({"HCCL_IF_IP"}));
  EXPECT_EQ(result["ops"][0]["bytes"], 1004);
  EXPECT_THAT(run.err, testing::AllOf(HasSubstr("1001 bytes run as 1004"), HasSubstr("s.yaml:4: sweep")));
  const auto reason = result["ops"][0]["reason"].get<std::string>();
  EXPECT_NE(reason, "");
  EXPECT_THAT(box.Run({"run", "s.yaml", "--explain"}).out,
              testing::AllOf(HasSubstr(reason), HasSubstr("HCCL_IF_IP")));
}

TEST(RunCommand, AFailedJobHasNoTime) {
  const Sandbox box;
  EXPECT_EQ(box.Run({"run", kHang}).status, 0);
  const ProgramOutput run = box.Run({"run", kHang, "--set", "expect=null", "--format", "json"});
  EXPECT_EQ(run.status, 1);
  const json result = json::parse(run.out);
  EXPECT_TRUE(result.at("time_us").is_null());
  EXPECT_THAT(result["ops"].dump(), Not(ContainsRegex("_us|GBps")));
  EXPECT_EQ(result["errors"].at(0)["code"], "EI0002");
  EXPECT_EQ(result["errors"].at(0)["ranks"], json::array({0, 1}));
  EXPECT_THAT(run.err, HasSubstr("EI0002"));
  EXPECT_THAT(box.Run({"run", kHang}).out, Not(testing::ContainsRegex("[ (]us")));
}

TEST(RunCommand, AMissedExpectationExitsWithOne) {
  const ProgramOutput run = Sandbox().Run({"run", kRing, "--set", "servers=4", "--format", "json"});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(json::parse(run.out)["errors"].at(0)["kind"], "expectation");
}

TEST(RunCommand, BadInputAndUsageExitWithTwo) {
  const Sandbox box;
  box.Write("bad.yaml", "chip: ideal\nserver: 8\n");
  for (const auto& [arguments, message] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{}, "expected a command"},
           {{"rnu"}, "did you mean 'run'?"},
           {{"run"}, "SCENARIO is required"},
           {{"run", "none.yaml"}, "none.yaml: cannot read"},
           {{"run", "bad.yaml"}, "bad.yaml:2: unknown key 'server'"},
           {{"run", kRing, kRing}, "unexpected argument"},
           {{"run", kRing, "--fromat", "json"}, "did you mean '--format'?"},
           {{"run", kRing, "--format", "xml"}, "--format: unknown value 'xml'"},
           {{"run", kRing, "--format"}, "--format"},
           {{"run", kRing, "--trace", "no/t.json"}, "no/t.json: cannot write"},
       }) {
    const ProgramOutput run = box.Run(arguments);
    EXPECT_EQ(run.status, 2) << message;
    EXPECT_EQ(run.out, "");
    EXPECT_THAT(run.err, HasSubstr(message));
  }
  const ProgramOutput help = box.Run({"run", "--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("--trace FILE"));
}

TEST(RunCommand, AResultThatIsLostIsAnError) {
  const Sandbox box;
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  // The shell takes descriptors of one digit only.
  constexpr int kClosedPipe = 9;
  close(ends[0]);
  ASSERT_EQ(dup2(ends[1], kClosedPipe), kClosedPipe);
  for (const char* redirection : {">/dev/full", ">&9"}) {
    const ProgramOutput run = box.Run({"run", kRing}, redirection);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr("cannot write the result"));
  }
  close(ends[1]);
  close(kClosedPipe);
}

TEST(RunCommand, ReplacesTheTraceOnlyWithAWholeOne) {
  const Sandbox box;
  box.Write("t.json", "old");
  EXPECT_EQ(box.Run({"run", kRing, "--trace", "t.json", "--set", "workload.0.algorithm=none"}).status, 2);
  EXPECT_EQ(box.Read("t.json"), "old");
  const ProgramOutput run = box.Run({"run", kRing, "--trace", "t.json"});
  const std::string trace = box.Read("t.json");
  EXPECT_TRUE(json::accept(trace));
  EXPECT_THAT(trace, HasSubstr("Notify_Wait"));
  EXPECT_EQ(box.Run({"run", kRing, "--trace", "/dev/stdout"}).out, trace + run.out);
}

TEST(RunCommand, TheManualsExamplesWork) {
  const Sandbox box;
  std::filesystem::create_directory_symlink(HCCLSIM_SOURCE_DIR "/scenarios", box.PathOf("scenarios"));
  std::vector<std::string> lines;
  for (const std::string manual : {"/docs/cli.md", "/docs/scenarios.md"}) {
    const std::string text = ReadTextFile(HCCLSIM_SOURCE_DIR + manual, hccl::kMiB);
    for (const std::string_view line : Split(text, '\n')) {
      if (line.starts_with("hcclsim run ")) lines.emplace_back(line);
    }
    if (const size_t start = text.find("name: two-racks"); start != std::string::npos) {
      box.Write("manual.yaml", text.substr(start, text.find("```", start) - start));
      lines.emplace_back("hcclsim run manual.yaml");
    }
  }
  EXPECT_GE(lines.size(), 4);
  for (const std::string& line : lines) {
    const std::vector<std::string_view> words = Split(line, ' ');
    const ProgramOutput run = box.Run({words.begin() + 1, words.end()});
    EXPECT_EQ(run.status, 0) << line << '\n' << run.err;
  }
}

}  // namespace
}  // namespace hcclsim
