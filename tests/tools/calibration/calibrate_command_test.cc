#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "program.h"
#include "tools/scenario/chip_reader.h"
#include "tools/scenario/chip_record.h"

namespace hcclsim {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr std::string_view kStart = R"(
name: lab
aliases: ["7", Lab One]
description: 'A "small" one: # 1'
family: a2
devices_per_server: 4
mesh: {devices: 4, type: HCCS, bandwidth: 30GB/s, latency: 0.5us}
nic: {bandwidth: 100Gbps, latency: 3us}
device: {copy: 600GB/s}
expansion: {host: {per_task: 0.5us}}
sources: {nic.bandwidth: the data sheet, mesh.bandwidth: a guess}
)";
// The host's floor starts at zero, where it binds nowhere.
constexpr std::string_view kTruth = R"(
base: start.yaml
mesh: {bandwidth: 18GB/s}
device: {inline_reduce_efficiency: 80%}
expansion: {host: {host_per_call: 70us}}
)";

Field Json(const ProgramOutput& output) {
  EXPECT_EQ(output.status, 0) << output.err;
  return Field::Parse(output.out, "stdout");
}

// The first of `items` whose keys have these values.
Field Find(const Field& items, const std::map<std::string, std::string>& values) {
  for (const Field& item : items.Items()) {
    if (std::ranges::all_of(values, [&](const auto& each) { return item[each.first].Text() == each.second; }))
      return item;
  }
  return Field::Absent("no such item");
}

Field ScoreIn(const Field& report, const std::string& sizes, const std::string& ranks = "all") {
  return Find(report["scores"], {{"collective", "all"}, {"ranks", ranks}, {"sizes", sizes}});
}

class CalibrateTest : public testing::Test {
 protected:
  CalibrateTest() {
    box_.Write("start.yaml", kStart);
    box_.Write("truth.yaml", kTruth);
  }

  // What `perf` gives for the true chip, with a noise of up to 3%, and every thirteenth time tripled.
  void Measure(const std::vector<std::string>& rank_counts, double slowdown_of_four = 1) {
    std::mt19937 random(5);
    std::string table = "collective,ranks,bytes,time_us\n";
    for (size_t row = 0; const std::string& ranks : rank_counts) {
      for (const std::string op : {"all_reduce", "all_gather"}) {
        const Field sweep = Json(box_.Run({"perf", op, "--chip", "truth.yaml", "-p", ranks, "-b", "4K", "-e",
                                           "256M", "-f", "4", "-c", "0", "--format", "json"}));
        for (const Field& size : sweep["ops"].Items()) {
          const double noise =
              (0.97 + (static_cast<double>(random() % 601) / 1e4)) * (++row % 13 == 0 ? 3 : 1);
          table += fmt::format("{},{},{},{}\n", op, ranks, size["bytes"].Text(),
                               size["time_us"].Number() * noise * (ranks == "4" ? slowdown_of_four : 1));
        }
      }
    }
    box_.Write("times.csv", table);
  }

  ProgramOutput Run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"calibrate", "--chip", "start.yaml"});
    return box_.Run(arguments);
  }

  Sandbox box_;
};

TEST_F(CalibrateTest, RecoversKnownNumbersFromNoisyTimings) {
  Measure({"2", "4"});
  const ProgramOutput output = Run({"times.csv", "-o", "mine.yaml", "--format", "json", "-j", "1"});
  const Field report = Json(output);
  const ChipProfile chip = LoadChip(box_.PathOf("mine.yaml"));
  EXPECT_NEAR(chip.mesh->link.bandwidth.bytes_per_second / 18e9, 1, 0.03);
  EXPECT_NEAR(chip.device.inline_reduce_efficiency, 0.8, 0.05);
  EXPECT_NEAR(chip.expansion[0].host_per_call.InMicroseconds(), 70, 4);
  EXPECT_GT(ScoreIn(report, "all")["before"]["median"].Number(), 0.3);
  EXPECT_LT(ScoreIn(report, "all")["after"]["median"].Number(), 0.03);
  EXPECT_LT(ScoreIn(report, "from 16 MiB")["cross_validated"]["median"].Number(), 0.05);

  EXPECT_EQ(Find(report["parameters"], {{"key", "nic.latency"}})["status"].Text(), "unused");
  EXPECT_EQ(Find(report["parameters"], {{"key", "mesh.latency"}})["status"].Text(), "undetermined");
  EXPECT_EQ(chip.mesh->link.latency, Duration::Nanoseconds(500));

  const Field row =
      Find(report["rows"], {{"collective", "all_gather"}, {"ranks", "4"}, {"bytes", "1048576"}});
  const Field perf = Json(
      box_.Run({"perf", "all_gather", "--chip", "mine.yaml", "-b", "1M", "-e", "1M", "--format", "json"}));
  EXPECT_EQ(row["after_us"].Number(), perf["ops"].Items().at(0)["time_us"].Number());
  EXPECT_THAT(perf["trust"].Text(), StartsWith("measured regime (lab is fitted to 2 to 4 ranks of 1 server"));

  EXPECT_EQ(Run({"times.csv", "-o", "again.yaml", "--format", "json", "-j", "3"}).out, output.out);
  EXPECT_EQ(box_.Read("again.yaml"), box_.Read("mine.yaml"));
}

TEST_F(CalibrateTest, RowsThatAreHeldOutDoNotReachTheFit) {
  Measure({"2", "4"}, 2);
  const Field report = Json(
      Run({"times.csv", "--only", "mesh.bandwidth,device.inline_reduce_efficiency", "--format", "json"}));
  EXPECT_NEAR(ScoreIn(report, "from 16 MiB", "4")["cross_validated"]["median"].Number(), 0.5, 0.05);
  EXPECT_NEAR(ScoreIn(report, "from 16 MiB", "2")["cross_validated"]["median"].Number(), 1, 0.15);
}

TEST_F(CalibrateTest, TheProfileKeepsWhatWasNotFitted) {
  Measure({"2"});
  const ProgramOutput output =
      Run({"times.csv", "-o", "mine.yaml", "--fix", "device", "--fix", "expansion", "--plot", "error.svg"});
  EXPECT_THAT(output.out, HasSubstr("each of 5 interleaved parts"));
  EXPECT_THAT(box_.Read("error.svg"),
              testing::AllOf(StartsWith("<svg"), HasSubstr(">all_gather<"), HasSubstr(">2 ranks<")));
  const ChipRecord record = ReadChipRecord(Field::Literal(box_.PathOf("mine.yaml"), "chip"));
  EXPECT_THAT(record.aliases, testing::ElementsAre("7", "Lab One"));
  EXPECT_EQ(record.description, "A \"small\" one: # 1");
  EXPECT_EQ(record.sources.at("nic.bandwidth"), "the data sheet");
  EXPECT_EQ(record.sources.at("mesh.bandwidth"), "fitted to times.csv");
  const auto before = ValueTextsOf(LoadChip(box_.PathOf("start.yaml")));
  for (const auto& [key, text] : ValueTextsOf(LoadChip(box_.PathOf("mine.yaml")))) {
    EXPECT_TRUE(key.starts_with("mesh.") || text == before.at(key)) << key;
  }
}

TEST_F(CalibrateTest, ScoresAgainstTheClosedFormOfARing) {
  // Two steps, each of 1 us on two links and 25 MB at 25 GB/s.
  box_.Write("t.csv",
             "collective,ranks,bytes,time_us\nall_reduce,2,50MB,2004\nall_reduce,2,50MB,4008\nall_reduce,2,"
             "50MB,1002\n");
  const Field score = ScoreIn(
      Json(box_.Run({"calibrate", "--chip", "ideal", "t.csv", "--score", "--format", "json"})), "all");
  EXPECT_EQ(score["before"]["median"].Number(), 0.5);
  EXPECT_EQ(score["before"]["p90"].Number(), 0.9);
  EXPECT_FALSE(score["after"]);
}

TEST_F(CalibrateTest, AProfilersRateIsHeldWhileTheRestIsFitted) {
  Measure({"2"});
  box_.Write(
      "communication.json",
      R"({"hcom_allGather": {"Communication Bandwidth Info": {"HCCS": {"Size Distribution": {"19": [1, 1]}}}}})");
  const Field report =
      Json(Run({"times.csv", "communication.json", "--no-cross-validation", "--format", "json"}));
  EXPECT_TRUE(
      Find(report["parameters"], {{"key", "mesh.bandwidth"}, {"after", "19GB/s"}, {"status", "profiler"}}));
  EXPECT_LT(ScoreIn(report, "all")["after"]["median"].Number(), 0.05);
}

TEST_F(CalibrateTest, WarnsWhenTheProfilesOwnConditionsFitFarBetter) {
  box_.Write("kernel.yaml",
             "{base: truth.yaml, measured: {timings: 1, median_error: 1%, ranks: 4, servers: 1, bytes: 4K, "
             "expansion: host, host_time: no}}");
  box_.Write("all_reduce_4p.log",
             box_.Run({"perf", "all_reduce", "--chip", "truth.yaml", "-b", "4K", "-e", "4K", "-t", "1"}).out);
  EXPECT_THAT(box_.Run({"calibrate", "--chip", "kernel.yaml", "--score", "all_reduce_4p.log"}).err,
              HasSubstr("% with --device-time,"));
  EXPECT_THAT(
      box_.Run({"calibrate", "--chip", "kernel.yaml", "--score", "all_reduce_4p.log", "--device-time"}).err,
      Not(HasSubstr("warning")));
}

TEST_F(CalibrateTest, BadInputLeavesTheOldProfile) {
  box_.Write("mine.yaml", "old");
  box_.Write("t.csv", "collective,ranks,bytes,time_us\nall_reduce,2,8,5\n");
  for (const auto& [flag, message] : {std::pair("--fix=mesh.bandwith", "did you mean 'mesh.bandwidth'?"),
                                      {"--env=HCCL_BUFSIZE=1", "did you mean 'HCCL_BUFFSIZE'?"},
                                      {"--env=HCCL_BUFFSIZE=x", "t.csv:2"},
                                      {"--dtype=fp64", "t.csv:2"},
                                      {"--score", "--score fits nothing"},
                                      {"missing.csv", "missing.csv: cannot read"}}) {
    const ProgramOutput output = Run({"t.csv", "-o", "mine.yaml", flag});
    EXPECT_EQ(output.status, 2) << flag;
    EXPECT_THAT(output.err, HasSubstr(message));
    EXPECT_EQ(box_.Read("mine.yaml"), "old");
  }
}

}  // namespace
}  // namespace hcclsim
