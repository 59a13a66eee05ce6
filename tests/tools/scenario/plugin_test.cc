#include "hccl_core/plugin.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "program.h"
#include "refusal.h"
#include "tools/scenario/text_file.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

using hccl::Team;
using testing::HasSubstr;

Scenario OneCall(const std::string& cluster, std::string_view op, std::string_view algorithm) {
  return ScenarioOf(
      fmt::format("{{{}, workload: [{{op: {}, count: 1000, algorithm: {}}}]}}", cluster, op, algorithm));
}

// The refusal, or else the first failure.
std::string ComplaintAbout(auto own) {
  const Scenario scenario = OneCall("chip: a2, devices_per_server: 4", "all_gather", "own");
  scenario.catalog->Add(std::move(own));
  try {
    return RunScenario(scenario, {}).errors.at(0).message;
  } catch (const InputError& error) {
    return error.what();
  }
}

std::string ComplaintAboutStep(void (*step)(const Team&, int, hccl::Step&)) {
  return ComplaintAbout(hccl::Algorithm{.name = "own", .all_gather = {hccl::OneStep, step}});
}

std::string ComplaintAboutFill(void (*fill)(const hccl::Caller&, hccl::InsQueue&)) {
  return ComplaintAbout(hccl::Program{.name = "own", .ops = {hccl::Op::kAllGather}, .fill = fill});
}

TEST(OwnSchedule, ACopyOfABuiltinPassesTheCheckAndRunsAlike) {
  int compared = 0;
  for (hccl::Algorithm copy : hccl::BuiltinAlgorithms()) {
    const std::string_view name = std::exchange(copy.name, "own");
    copy.aliases = {};
    for (const std::string cluster : {"chip: 910", "chip: a2, servers: 2, devices_per_server: 3"}) {
      for (const std::string_view op :
           {"all_reduce", "reduce_scatter", "reduce, root: 3", "broadcast, root: 3"}) {
        Result builtin;
        if (RefusalOf([&] { builtin = RunScenario(OneCall(cluster, op, name), {}); }) != "(accepted)")
          continue;
        const Scenario scenario = OneCall(cluster, op, "own");
        scenario.catalog->Add(copy);
        EXPECT_EQ(RunScenario(scenario, {}).digest, builtin.digest) << name << ' ' << op;
        ++compared;
      }
    }
  }
  EXPECT_GT(compared, 80);
}

TEST(OwnSchedule, BadMovesAreRefused) {
  EXPECT_THAT(ComplaintAboutStep([](const Team& team, int, hccl::Step& step) { step.Send(team.size, {0}); }),
              HasSubstr("step 0: member 0 sends slice 0 to member 4; expected another member, from 0 to 3"));
  EXPECT_THAT(
      ComplaintAboutStep([](const Team& team, int, hccl::Step& step) { step.Send(team.Ahead(1), {-1}); }),
      HasSubstr("expected slices from 0 to 3"));
  EXPECT_THAT(ComplaintAboutStep(
                  [](const Team& team, int, hccl::Step& step) { step.Send(team.Ahead(1), {0, 1, 0, 0}); }),
              HasSubstr("expected a part below"));
  EXPECT_THAT(
      ComplaintAboutStep([](const Team& team, int, hccl::Step& step) { step.Receive(team.Ahead(1), {0}); }),
      HasSubstr("states no such move"));
  hccl::Algorithm ring = hccl::Ring();
  ring.name = "own";
  ring.member_at = [](const Team&, int) { return 0; };
  EXPECT_THAT(ComplaintAbout(ring), HasSubstr("member_at must give every member once"));
  ring.member_at = nullptr;
  ring.slices_per_staged = [](const Team&) { return 0; };
  EXPECT_THAT(ComplaintAbout(ring), HasSubstr("slices_per_staged is 0"));
}

TEST(OwnProgram, BadInstructionsAreRefused) {
  EXPECT_THAT(ComplaintAboutFill([](const hccl::Caller& caller, hccl::InsQueue&) { caller.LinkTo(9); }),
              HasSubstr("can have no link to rank 9"));
  EXPECT_THAT(ComplaintAboutFill([](const hccl::Caller& caller, hccl::InsQueue& master) {
                while (master.SizeOfSlaves() < caller.capabilities().max_queues) master.Fork();
              }),
              HasSubstr("42 queues are more than the chip's 41"));
  EXPECT_THAT(ComplaintAboutFill([](const hccl::Caller&, hccl::InsQueue&) { throw 1; }),
              HasSubstr("it threw"));
}

TEST(Catalog, RefusesTakenNamesAndHalfSchedules) {
  hccl::Catalog catalog;
  catalog.Add(hccl::Algorithm{.name = "my_ring"});
  for (const hccl::Algorithm& bad : std::vector<hccl::Algorithm>{{.name = "My-Ring"},
                                                                 {.name = "ring"},
                                                                 {},
                                                                 {.name = "x", .all_gather = {hccl::OneStep}},
                                                                 {.name = "x", .strands = 0}}) {
    EXPECT_THROW(catalog.Add(bad), hccl::InvalidParamsException) << bad.name;
  }
  EXPECT_THROW(catalog.Add(hccl::Program{.name = "x"}), hccl::InvalidParamsException);
}

class Plugin : public testing::Test {
 protected:
  static std::string BytesOf(const std::string& name) {
    return ReadTextFile(HCCLSIM_EXAMPLE_PLUGINS "/" + name, hccl::kGiB);
  }

  Sandbox sandbox_;
};

TEST_F(Plugin, LoadsByKeyAndByFlagAndRunsOnEveryChip) {
  sandbox_.Write("job/my_ring.so", BytesOf("my_ring.so"));
  sandbox_.Write("pull_sum.so", BytesOf("pull_sum.so"));
  sandbox_.Write("job/s.yaml", R"(
servers: 2
devices_per_server: 2
plugins: my_ring.so
workload:
  - {op: all_reduce, count: 1001, algorithm: [my_ring, my_ring]}
  - {op: all_reduce, count: 1001, dtype: fp16, algorithm: pull_sum, repeat: 2}
)");
  for (const std::string chip : {"ideal", "910", "a2", "a3", "950"}) {
    const ProgramOutput run = sandbox_.Run({"run", "job/s.yaml", "--data", "--set", "chip=" + chip,
                                            "--plugin", "pull_sum.so", "--plugin", "job/my_ring.so"});
    EXPECT_EQ(run.status, 0) << chip << run.err;
    EXPECT_THAT(run.out, HasSubstr("my_ring+my_ring"));
  }
}

TEST_F(Plugin, BadLibrariesAreRefusedByName) {
  const std::string good = BytesOf("my_ring.so");
  std::string old = good;
  old.replace(old.find(HCCL_PLUGIN_MARK) + std::string(HCCL_PLUGIN_MARK).size(), 3, "9.9");
  for (const auto& [bytes, expected] : std::vector<std::pair<std::string, std::string>>{
           {old, "p.so: built for release '9.9"},
           {good.substr(0, good.find(HCCL_PLUGIN_MARK) + 100), "p.so: the library is cut short"},
           {"text", "p.so: not a plug-in"}}) {
    sandbox_.Write("p.so", bytes);
    const ProgramOutput perf = sandbox_.Run({"perf", "all_reduce", "--chip", "a2", "--plugin", "p.so"});
    EXPECT_EQ(perf.status, 2);
    EXPECT_THAT(perf.err, HasSubstr(expected));
  }
}

}  // namespace
}  // namespace hcclsim
