#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <set>

#include "program.h"
#include "sim/random.h"
#include "tools/report/html/timeline.h"
#include "tools/scenario/spelling.h"
#include "tools/scenario/text_file.h"

namespace hcclsim {
namespace {

using nlohmann::json;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pointwise;

// Six rounds, in each of which a rank waits 2 us and sends 0.8 MB in 32 us.
constexpr std::string_view kRing = "chip: ideal\nservers: 4\nworkload: [{op: all_reduce, bytes: 3.2MB}]\n";
constexpr std::string_view kMarkup = "</script><img src=x onerror=console.error(1)><!--<script>&amp;";
constexpr std::string_view kStuck =
    "chip: ideal\nservers: 2\nworkload: [{op: all_reduce, bytes: 1M, ranks: 0}]\n";

json ElementOf(const std::string& page, const std::string& id) {
  const size_t start = page.find('>', page.rfind("<script id=\"" + id + '"')) + 1;
  return json::parse(page.substr(start, page.find("</script>", start) - start));
}

class HtmlReport : public testing::Test {
 protected:
  json Report(std::vector<std::string> arguments, int status = 0) const {
    arguments.insert(arguments.end(), {"--report", "report.html"});
    const ProgramOutput output = box_.Run(arguments);
    EXPECT_EQ(output.status, status) << output.err;
    return ElementOf(box_.Read("report.html"), "data");
  }

  Sandbox box_;
};

TEST_F(HtmlReport, HoldsTheTransfersAndTheLinkUseOfARing) {
  const json detail = Report({"run", box_.Write("ring.yaml", kRing)})["detail"];
  std::multiset<double> starts;
  for (const json& slice : detail["timeline"]["slices"]) {
    if (slice[5] != 1 || slice[6] != 2) continue;
    starts.insert(slice[2].get<double>());
    EXPECT_EQ(slice[7], 800'000);
  }
  EXPECT_THAT(starts, ElementsAre(0, 34, 68, 102, 136, 170));
  ASSERT_EQ(detail["topology"]["bundles"].size(), 4);
  for (const json& bundle : detail["topology"]["bundles"]) EXPECT_NEAR(bundle["use"], 32.0 / 34, 1e-6);
  EXPECT_EQ(detail["why"]["shares"], json({0, 12, 192, 0, 0, 0, 0, 0}));
}

TEST_F(HtmlReport, IsTheSameEachTimeAndChangesNoResult) {
  const std::string ring = box_.Write("ring.yaml", kRing);
  const std::string plain = box_.Run({"run", ring, "--format", "json"}).out;
  for (const char* file : {"a.html", "b.html"})
    EXPECT_EQ(box_.Run({"run", ring, "--format", "json", "--report", file}).out, plain);
  EXPECT_THAT(box_.Read("a.html"), HasSubstr("Permission is hereby granted"));
  EXPECT_TRUE(box_.Read("a.html") == box_.Read("b.html"));
}

TEST_F(HtmlReport, LeavesTheOldFileWhenInputIsRefused) {
  const std::string ring = box_.Write("ring.yaml", kRing);
  box_.Write("old.html", "old");
  EXPECT_EQ(
      box_.Run({"run", ring, "--report", "old.html", "--set", "faults.0={link: a-b, down: true}"}).status, 2);
  EXPECT_EQ(box_.Run({"run", ring, "--report", "old.html", "--compare", "missing.yaml"}).status, 2);
  EXPECT_EQ(box_.Read("old.html"), "old");
  EXPECT_THAT(box_.Run({"run", ring, "--report", "missing/new.html"}).err, HasSubstr("missing/new.html"));
  EXPECT_THAT(box_.Run({"run", ring, "--compare", ring}).err, HasSubstr("goes with --report"));
}

TEST_F(HtmlReport, DrawsPerfsSizesAndItsLastCall) {
  const json data = Report({"perf", "all_reduce", "--chip", "ideal", "--servers", "4", "-b", "1.6MB", "-e",
                            "6.4MB", "-f", "2", "-c", "0"});
  const json& points = data["curves"]["items"][0]["points"];
  ASSERT_EQ(points.size(), 3);
  for (const json& point : points) {
    const double time = 6 * (2 + (point["bytes"].get<double>() / 4 / 25e3));
    EXPECT_NEAR(point["time"], time, 1e-3);
    EXPECT_NEAR(point["busbw"], 1.5 * point["bytes"].get<double>() / time / 1e3, 1e-3);
  }
  EXPECT_EQ(data["detail"]["timeline"]["end"], 6 * (2 + 64));
}

TEST_F(HtmlReport, GroupsThousandsOfRanksAndLosesNoCable) {
  const json detail = Report({"run", box_.Write("large.yaml", R"(
chip: ideal
servers: 4096
fabric: {kind: leaf_spine, servers_per_leaf: 32, spines: 32}
workload: [{op: broadcast, bytes: 1M, algorithm: hd}])")})["detail"];
  EXPECT_LT(box_.Read("report.html").size(), 5'000'000);
  EXPECT_EQ(detail["timeline"]["ranksPerRow"], 32);
  int cables = 0;
  for (const json& bundle : detail["topology"]["bundles"]) cables += bundle["cables"].get<int>();
  EXPECT_EQ(cables, 4096 + (128 * 32));
  EXPECT_EQ(detail["topology"]["nodes"].size(), 64 + 64 + 32);
}

TEST_F(HtmlReport, TheManualsCommandsWork) {
  std::filesystem::create_directory_symlink(HCCLSIM_SOURCE_DIR "/scenarios", box_.PathOf("scenarios"));
  const std::string manual = ReadTextFile(HCCLSIM_SOURCE_DIR "/docs/report.md", hccl::kMiB);
  int commands = 0;
  for (const std::string_view line : Split(manual, '\n')) {
    if (!line.starts_with("hcclsim ")) continue;
    const std::vector<std::string_view> words = Split(line, ' ');
    EXPECT_EQ(box_.Run({words.begin() + 1, words.end()}).status, 0) << line;
    EXPECT_TRUE(ElementOf(box_.Read(std::string(words.back())), "data")["detail"]["why"].is_object()) << line;
    ++commands;
  }
  EXPECT_GE(commands, 3);
}

TEST(Timeline, BinsAgreeWithAddingUpEveryOverlap) {
  constexpr hccl::RankId kRanks = 257;  // Rows of three, and a last one of two.
  Timeline timeline(kRanks);
  std::vector<CallEvent> steps;
  for (uint64_t index = 0; index < 300; ++index) {
    const auto end = static_cast<int64_t>((index + 1) * (index + 1) * 997);
    const auto length = static_cast<int64_t>(sim::HashPair(1, index) % static_cast<uint64_t>(end / 30));
    steps.push_back({.rank = kRanks - 1 - static_cast<hccl::RankId>(sim::HashPair(2, index) % 5),
                     .start = {end - length},
                     .end = {end}});
    timeline.OnCallEnd(steps.back());
  }
  const json data = json::parse(timeline.ToJson());
  const int64_t width = std::llround(data["binWidth"].get<double>() * 1e6);
  for (const auto& [row, ranks] : {std::pair(84U, 3), std::pair(85U, 2)}) {
    const std::string compute = data["lanes"][(row * 5) + 1];
    for (int64_t bin = 0; bin < 2048; ++bin) {
      int64_t busy = 0;
      for (const CallEvent& step : steps) {
        const int64_t overlap =
            std::min(step.end.ps, (bin + 1) * width) - std::max(step.start.ps, bin * width);
        if (step.rank / 3 == row && overlap > 0) busy += overlap;
      }
      const int level = bin < std::ssize(compute) ? compute[static_cast<size_t>(bin)] - 'a' : 0;
      ASSERT_EQ(level == 0, busy == 0) << bin;
      ASSERT_NEAR(level,
                  std::min(25.0, 25.0 * static_cast<double>(busy) / static_cast<double>(width * ranks)), 1)
          << bin;
    }
  }
}

class ReportInChromium : public HtmlReport {
 protected:
  void SetUp() override {
    if (std::system("command -v chromium >/dev/null") != 0) GTEST_SKIP() << "there is no chromium on PATH";
  }

  // What page_probe.js finds in the report.
  json Open() const {
    const std::string probe =
        ReadTextFile(HCCLSIM_SOURCE_DIR "/tests/tools/report/page_probe.js", hccl::kMiB);
    box_.Write("probed.html", box_.Read("report.html") + "<script>" + probe + "</script>");
    const std::string command = fmt::format(
        "cd '{}' && chromium --headless --disable-gpu --disable-quic --no-first-run "
        "--disable-background-networking "
        "--disable-component-update --disable-sync {} --user-data-dir=profile --window-size=1280,800 "
        "--enable-logging=stderr --dump-dom \"file://$PWD/probed.html\" >dom 2>log",
        box_.PathOf(""), geteuid() == 0 ? "--no-sandbox" : "");
    EXPECT_EQ(std::system(command.c_str()), 0) << box_.Read("log");
    EXPECT_THAT(box_.Read("log"), Not(HasSubstr(":CONSOLE")));
    const json found = ElementOf(box_.Read("dom"), "findings");
    for (const char* fault : {"blank", "injected", "requests"}) EXPECT_EQ(found[fault], 0) << fault;
    EXPECT_EQ(found["overflows"], false);
    return found;
  }

  // After a drag, half a screen later, after the wheel, and after the reset.
  static void ExpectZoom(const json& timeline) {
    EXPECT_THAT(timeline["ranges"].get<std::vector<double>>(),
                Pointwise(DoubleNear(0.005), {0.2, 0.6, 0.4, 0.8, 0.5, 0.7, 0.0, 1.0}));
    EXPECT_EQ(timeline["repainted"], true);
  }
};

TEST_F(ReportInChromium, DrawsEverySectionZoomsAndKeepsNamesAsText) {
  const std::string name = fmt::format("name='{}'", kMarkup);
  Report({"run", box_.Write("ring.yaml", kRing), "--set", name, "--set", "workload.0." + name, "--compare",
          box_.Write("<img>.yaml", kStuck)});
  const json found = Open();
  EXPECT_EQ(found["sections"], json({"comparison", "path", "timeline", "topology", "bandwidth", "steps"}));
  EXPECT_EQ(found["charts"], 4);
  EXPECT_EQ(found["lines"], 4);
  EXPECT_THAT(found["text"].get<std::string>(), testing::StartsWith(std::string(kMarkup)));
  for (const std::string text : {"<img>.yaml", "failed", "204 µs", "Transfer 94% (192 µs)"})
    EXPECT_THAT(found["text"].get<std::string>(), HasSubstr(text));
  EXPECT_THAT(found["timeline"]["tip"].get<std::string>(), HasSubstr("rank 0 → 1: 34 µs"));
  ExpectZoom(found["timeline"]);
}

TEST_F(ReportInChromium, ComparesASweepsPointsAndSaysWhatItAggregated) {
  Report({"sweep", box_.Write("ring.yaml", kRing), "--set", "workload.0.algorithm=hd", "--vary",
          "servers=2,256", "--vary", "workload.0.bytes=1M,4M", "--seeds", "2", "--state", "state"});
  const json found = Open();
  EXPECT_EQ(found["sections"], json({"comparison", "bandwidth", "path", "timeline", "topology", "steps"}));
  for (const std::string text :
       {"servers=256, workload.0.bytes=4M", "ranks into rows of 2", "a run of nodes"})
    EXPECT_THAT(found["text"].get<std::string>(), HasSubstr(text));
  ExpectZoom(found["timeline"]);
}

TEST_F(ReportInChromium, ShowsAFailedJobsErrorAndNoTime) {
  Report({"run", box_.Write("stuck.yaml", kStuck)}, 1);
  const json found = Open();
  EXPECT_EQ(found["sections"], json({"errors", "topology", "steps"}));
  EXPECT_THAT(found["text"].get<std::string>(), HasSubstr("EI0002"));
  EXPECT_THAT(found["text"].get<std::string>(), Not(testing::ContainsRegex("Time\\s")));
}

}  // namespace
}  // namespace hcclsim
