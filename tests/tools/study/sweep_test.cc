#include "tools/study/sweep.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "program.h"
#include "tools/scenario/text_file.h"
#include "tools/study/worker_pool.h"

namespace hcclsim {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kRing = R"(
chip: ideal
servers: 4
workload: [{op: all_reduce, bytes: 128MB}]
)";

// 2(n-1) steps, each of 1/n of the bytes at 25 GB/s and two links of 1 us.
double RingMicroseconds(double ranks, double megabytes) {
  return 2 * (ranks - 1) * ((megabytes / ranks * 40) + 2);
}

TEST(WorkerPool, KeepsItsWorkersAndReplacesOneThatDies) {
  std::map<size_t, std::string> causes;
  std::set<pid_t> workers;
  size_t sum = 0;
  RunInWorkers(2, {.size = 40,
                   .work =
                       [](size_t piece) {
                         if (piece == 7) kill(getpid(), SIGKILL);
                         if (piece == 9) throw InputError("nine");
                         return sim::Message().Put(piece, getpid());
                       },
                   .done =
                       [&](size_t piece, sim::Message answer) {
                         EXPECT_EQ(answer.Take<size_t>(), piece);
                         workers.insert(answer.Take<pid_t>());
                         sum += piece;
                       },
                   .failed = [&](size_t piece, const std::string& cause) { causes[piece] = cause; }});
  EXPECT_EQ(sum, (39 * 40 / 2) - 7 - 9);
  EXPECT_THAT(causes, ElementsAre(testing::Pair(7, HasSubstr("Killed")), testing::Pair(9, "nine")));
  EXPECT_LE(workers.size(), 4);
}

TEST(TimeSpread, TakesPercentilesByNearestRankAndCannotOverflow) {
  std::vector<Duration> times;
  for (int64_t count = 40; count > 0; --count) times.push_back({count * 10});
  const TimeSpread spread = SpreadOf(times);
  EXPECT_THAT((std::vector{spread.min.ps, spread.median.ps, spread.mean.ps, spread.p95.ps, spread.max.ps}),
              ElementsAre(10, 200, 205, 380, 400));
  EXPECT_EQ(SpreadOf(std::vector(9, Duration::Never())).mean, Duration::Never());
}

TEST(SweepCommand, RunsTheGridOfTheFileAndTheFlags) {
  const Sandbox box;
  box.Write("s.yaml",
            std::string(kRing) + "expect: {time: 1us}\nsweep: {servers: [2, 4..5], chip: [a2, a3]}");
  const ProgramOutput run = box.Run({"sweep", "s.yaml", "--vary", "workload.0.bytes=128MB,256MB", "--set",
                                     "chip=ideal", "--format", "json"});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.err, Not(HasSubstr("\r")));
  const json points = json::parse(run.out)["points"];
  ASSERT_EQ(points.size(), 6);
  size_t index = 0;
  for (const int servers : {2, 4, 5}) {
    for (const int megabytes : {128, 256}) {
      const json& point = points[index++];
      EXPECT_EQ(point["values"],
                json({{"servers", servers}, {"workload.0.bytes", fmt::format("{}MB", megabytes)}}));
      EXPECT_NEAR(point["time_us"].get<double>(), RingMicroseconds(servers, megabytes), 0.01);
    }
  }
}

TEST(SweepCommand, SummarizesSeedsAndCountsTheFabricWithAnyNumberOfWorkers) {
  const Sandbox box;
  box.Write("s.yaml", R"(
chip: ideal
servers: 4
fabric: {kind: leaf_spine, servers_per_leaf: 2, spines: 2}
workload: [{op: batch_send_recv, bytes: 25MB, pairs: [[0, 2], [1, 3]]}])");
  const auto sweep = [&](const std::string& jobs) {
    return box.Run({"sweep", "s.yaml", "--seeds", "100", "--fresh", "--jobs", jobs, "--format", "json"}).out;
  };
  const std::string out = sweep("1");
  EXPECT_EQ(out, sweep("5"));
  // The two flows share a spine on half of the seeds, and then take twice as long.
  const json row = json::parse(out)["rows"].at(0);
  EXPECT_EQ(row["min_us"], 1004);
  EXPECT_EQ(row["p95_us"], 2004);
  EXPECT_NEAR(row["mean_us"].get<double>(), 1504, 150);
  EXPECT_EQ(row["switches"], 2 + 2);
  EXPECT_EQ(row["ports"], 4 + (2 * 2 * 2));
}

TEST(SweepCommand, WorkersCanStartSimGridProcessesOfTheirOwn) {
  const Sandbox box;
  box.Write("s.yaml", kRing);
  const ProgramOutput run = box.Run({"sweep", "s.yaml", "--vary", "fabric=switch,torus", "--network",
                                     "simgrid", "-j", "1", "--format", "json"});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_NEAR(json::parse(run.out)["points"][0]["time_us"].get<double>(), RingMicroseconds(4, 128), 0.01);
}

TEST(SweepCommand, AFailedPointDoesNotStopTheRest) {
  const Sandbox box;
  box.Write("s.yaml", std::string(kRing) + "sweep: {name: ['=a,\"b'], workload.0.ranks: [0-2, 0-9, 0-3]}");
  const ProgramOutput run = box.Run({"sweep", "s.yaml", "--format", "json"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("workload.0.ranks=0-9: s.yaml:5"));
  const json points = json::parse(run.out)["points"];
  EXPECT_THAT((std::vector{points[0]["status"], points[1]["status"], points[2]["status"]}),
              ElementsAre("failed", "refused", "ok"));
  EXPECT_TRUE(points[0]["time_us"].is_null());
  EXPECT_THAT(box.Run({"sweep", "s.yaml", "--format", "csv"}).out,
              HasSubstr("\n\"'=a,\"\"b\",0-3,4,1,4,ring,7692,\n"));
}

TEST(SweepCommand, RefusesBadGrids) {
  const Sandbox box;
  box.Write("s.yaml", kRing);
  for (const auto& [variation, complaint] :
       std::map<std::string, std::string>{{"servrs=1,2", "did you mean 'servers'"},
                                          {"servers", "expected key.path="},
                                          {"servers=", "at least one"},
                                          {"servers=2,2", "twice"},
                                          {"seed=9..1", "rises"},
                                          {"seed=1-9", "1..20"},
                                          {"seed=1..50001", "limit of 100000"},
                                          {"seed=0..18446744073709551615", "limit"},
                                          {"servers.x=1", "single value"}}) {
    const ProgramOutput run = box.Run({"sweep", "s.yaml", "--vary", variation, "--vary", "name=a,b"});
    EXPECT_EQ(run.status, 2) << variation;
    EXPECT_THAT(run.err, HasSubstr(complaint));
  }
  EXPECT_THAT(box.Run({"sweep", "s.yaml"}).err, HasSubstr("nothing to vary"));
}

TEST(SweepCommand, ReusesOnlyPointsWhoseInputsAreTheSame) {
  const Sandbox box;
  box.Write("s.yaml", "{chip: chip.yaml, servers: 2, workload: [{op: all_to_all_v, matrix: m.csv}]}");
  box.Write("chip.yaml", "base: deep/base.yaml");
  box.Write("deep/base.yaml", "base: ideal");
  box.Write("m.csv", "0,25000000\n0,0\n");
  const auto expect_sweep = [&](const std::string& seeds, const std::string& note, int microseconds) {
    const ProgramOutput run = box.Run({"sweep", "s.yaml", "--seeds", seeds, "--format", "json"});
    EXPECT_EQ(run.err.substr(0, run.err.find(" points")),
              note.empty() ? "" : "hcclsim: note: reusing " + note);
    EXPECT_EQ(json::parse(run.out)["rows"][0]["mean_us"], microseconds);
  };
  expect_sweep("2", "", 1002);
  expect_sweep("3", "2 of 3", 1002);
  box.Write("m.csv", "0,50000000\n0,0\n");
  expect_sweep("3", "", 2002);
  box.Write("deep/base.yaml", "{base: ideal, nic: {bandwidth: 100GB/s}}");
  expect_sweep("3", "", 502);
  box.Write("s.yaml", "# A comment.\n" + box.Read("s.yaml"));
  expect_sweep("3", "3 of 3", 502);

  const auto copy_reuses = [&](std::string_view suffix) {
    const std::string copy = box.Write("copy", ReadTextFile(HCCLSIM_PROGRAM, hccl::kGiB).append(suffix));
    std::filesystem::permissions(copy, std::filesystem::perms::owner_all);
    EXPECT_EQ(box.Shell("./copy sweep s.yaml --seeds 3").status, 0);
    return box.Read(".err").find("reusing") != std::string::npos;
  };
  EXPECT_TRUE(copy_reuses(""));
  EXPECT_FALSE(copy_reuses("another build"));
}

TEST(SweepCommand, SeesAChangeInEveryKindOfFile) {
  const Sandbox box;
  box.Write("sum.xml", ReadTextFile(HCCLSIM_SOURCE_DIR "/examples/pair_sum.xml", hccl::kMiB));
  box.Write("own.so", ReadTextFile(HCCLSIM_EXAMPLE_PLUGINS "/my_ring.so", hccl::kGiB));
  box.Write("ranks.json", ReadTextFile(HCCLSIM_SOURCE_DIR "/scenarios/two_racks.json", hccl::kMiB));
  box.Write("platform.xml", R"(<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-31" speed="1Gf" bw="1GBps" lat="1us"/>
</platform>)");
  box.Write("s.yaml", R"(
chip: a2
rank_table: ranks.json
fabric: {kind: simgrid, file: platform.xml}
groups: {pair: 0-1}
workload: [{op: all_reduce, group: pair, bytes: 1KiB, algorithm: sum.xml}])");
  const auto reuses = [&] {
    const ProgramOutput run = box.Run({"sweep", "s.yaml", "--seeds", "1", "--plugin", "own.so"});
    EXPECT_EQ(run.status, 0) << run.err;
    return run.err.find("reusing") != std::string::npos;
  };
  EXPECT_FALSE(reuses());
  for (const std::string file : {"sum.xml", "own.so", "ranks.json", "platform.xml"}) {
    EXPECT_TRUE(reuses()) << file;
    box.Write(file, box.Read(file) + "\n");
    EXPECT_FALSE(reuses()) << file;
  }
}

TEST(SweepCommand, AKilledSweepLosesNoFinishedPoint) {
  const Sandbox box;
  box.Write("s.yaml", std::string(kRing) + "sweep: {chip: [a2, a3, 910, late.yaml]}");
  // The one worker opens the pipe only after the first three points, and then waits for its text.
  box.Shell(
      "mkfifo late.yaml; hcclsim sweep s.yaml -j 1 --state kept & exec 3>late.yaml; kill -9 $!; wait; rm "
      "late.yaml");
  box.Write("late.yaml", "base: ideal");
  const ProgramOutput resumed = box.Run({"sweep", "s.yaml", "--state", "kept"});
  EXPECT_THAT(resumed.err, HasSubstr("reusing 3 of 4"));
  EXPECT_EQ(resumed.out, box.Run({"sweep", "s.yaml", "--state", "other"}).out);

  // As a power cut leaves them: each of the two files loses its last record.
  for (const auto& file : std::filesystem::directory_iterator(box.PathOf("kept")))
    std::filesystem::resize_file(file, file.file_size() - 1);
  const ProgramOutput mended = box.Run({"sweep", "s.yaml", "--state", "kept"});
  EXPECT_THAT(mended.err, HasSubstr("reusing 2 of 4"));
  EXPECT_EQ(mended.out, resumed.out);
}

// tests/slurm/run does this with the real Slurm.
TEST(SweepCommand, GathersTheTasksOfAJobArray) {
  const Sandbox box;
  box.Write("s.yaml", std::string(kRing) + "sweep: {servers: [2, 3, 0, 5]}");
  std::filesystem::permissions(box.Write("bin/sbatch", R"(#!/bin/sh
for script; do :; done
for task in $TASKS; do SLURM_ARRAY_TASK_ID=$task sh "$script"; done
echo 77
)"),
                               std::filesystem::perms::owner_all);
  const auto submit = [&](const std::string& tasks) {
    return box.Shell(fmt::format(
        R"(TASKS='{}' PATH=$PWD/bin:$PATH hcclsim sweep s.yaml --slurm -j 2 --fresh --state "a'b \$c")",
        tasks));
  };
  EXPECT_EQ(submit("1 0").out, box.Run({"sweep", "s.yaml"}).out);
  EXPECT_THAT(submit("0").err, HasSubstr("servers=3: Slurm job 77 left no result"));
}

}  // namespace
}  // namespace hcclsim
