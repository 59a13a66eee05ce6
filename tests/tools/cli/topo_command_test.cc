#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>

#include "external_data.h"
#include "program.h"
#include "tools/scenario/field.h"

namespace hcclsim {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr std::string_view kRacks =
    "chip: ideal\nservers: 4\ndevices_per_server: 2\n"
    "fabric: {kind: leaf_spine, servers_per_leaf: 2, spines: 2, oversubscription: 4}\n";

std::string Json(const Sandbox& sandbox, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"topo", "--format", "json"});
  const ProgramOutput output = sandbox.Run(arguments);
  EXPECT_EQ(output.status, 0) << output.err;
  return output.out;
}

// The values of `keys`, between spaces.
std::string Values(const std::string& json, std::initializer_list<std::string_view> keys) {
  const Field result = Field::Parse(json, "result");
  std::vector<std::string> values;
  for (const std::string_view key : keys) values.push_back(result.Nearest(key).Text());
  return fmt::format("{}", fmt::join(values, " "));
}

TEST(Topo, ReportsRanksLinksAndBisection) {
  const Sandbox sandbox;
  sandbox.Write("s.yaml", kRacks);
  // Each rank has a cable to its server's switch and one to its leaf. A leaf has 4 x 25 / 4 GB/s to the
  // spines.
  EXPECT_EQ(Values(Json(sandbox, {"s.yaml"}),
                   {"format", "ranks", "servers", "switches", "links", "bisection_GBps"}),
            "1 8 4 4 20 25");
  EXPECT_EQ(Values(Json(sandbox, {"s.yaml", "--set", "fabric.oversubscription=1"}), {"bisection_GBps"}),
            "100");
  EXPECT_THAT(sandbox.Run({"topo", "s.yaml"}).out, AllOf(HasSubstr("8 ranks on 4 servers"), HasSubstr("6-7"),
                                                         HasSubstr("bisection bandwidth: 25 GB/s")));
  const std::string csv = sandbox.Run({"topo", "s.yaml", "--format", "csv"}).out;
  EXPECT_EQ(std::ranges::count(csv, '\n'), 1 + 20);
  EXPECT_THAT(csv, HasSubstr("\nleaf1-spine0,fabric,ROCE,12.5,1\n"));
}

TEST(Topo, WritesARankTableThatReadsBackTheSame) {
  const Sandbox sandbox;
  for (const std::string_view cluster :
       {"{chip: a2, servers: [8, 3, 16]}", "{chip: a3, servers: 3, servers_per_superpod: 2}",
        "{chip: a3, servers: 2}", "{chip: 950, servers: 2}"}) {
    sandbox.Write("s.yaml", cluster);
    const std::string written = Json(sandbox, {"s.yaml", "--rank-table", "t.json"});
    const std::string read = Json(sandbox, {"t.json", "--rank-table", "again.json"});
    const auto outline = [](const std::string& json) {
      return Values(
          json, {"chip", "ranks", "servers", "superpods", "links", "bisection_GBps", "placement.1.ranks.2"});
    };
    EXPECT_EQ(outline(read), outline(written)) << cluster;
    EXPECT_EQ(sandbox.Read("again.json"), sandbox.Read("t.json"));
  }
}

TEST(Topo, DrawsEveryLinkAndKeepsNamesAsText) {
  const Sandbox sandbox;
  sandbox.Write("s.yaml",
                R"({chip: ideal, servers: 2, fabric: {kind: graph, links: [[0, 'a"\&'], [1, 'a"\&']]}})");
  Json(sandbox, {"s.yaml", "--dot", "g.dot"});
  EXPECT_THAT(sandbox.Read("g.dot"), AllOf(HasSubstr(R"(n2 [shape=box, label="a\"\\&amp;"])"),
                                           HasSubstr("n0 -- n2"), HasSubstr("n1 -- n2")));
}

TEST(Topo, RefusesBadInputAndWritesNothing) {
  const Sandbox sandbox;
  sandbox.Write("t.json", R"({"status": "completed", "version": "1.0", "server_count": "2", "server_list": [
                             {"server_id": "a", "device": [{"device_id": "x", "rank_id": "0"}]}]})");
  sandbox.Write("fault.yaml", std::string(kRacks) + "faults: [{at: 0s, link: leaf0-leaf1, down: true}]");
  sandbox.Write("xml.yaml", "chip: ideal\nfabric: {kind: simgrid, file: t.json}");
  for (const auto& [file, first, second] : {std::tuple("t.json", "server_count", "device_id"),
                                            {"fault.yaml", "fault.yaml:5: faults.0.link", "no link joins"},
                                            {"xml.yaml", "xml.yaml:2: fabric.file", "t.json:1"}}) {
    const ProgramOutput output = sandbox.Run({"topo", file, "--dot", "g.dot"});
    EXPECT_EQ(output.status, 2);
    EXPECT_EQ(output.out, "");
    EXPECT_THAT(output.err, AllOf(HasSubstr(first), HasSubstr(second)));
    EXPECT_FALSE(std::filesystem::exists(sandbox.PathOf("g.dot")));
  }
}

using TopoOnUsersFiles = ExternalDataTest;

TEST_F(TopoOnUsersFiles, PicksTheChipOfARankTable) {
  for (const auto& [file, expected] : {std::pair("v1_0_2x8_mindie.json", "a2 16 2"),
                                       {"v1_2_2pods_4x4.json", "a3 16 4"},
                                       {"v2_0_16p_mesh.json", "950 16 1"},
                                       {"grouplist_cloud_8x8.json", "a2 64 8"}}) {
    EXPECT_EQ(Values(Json({}, {ExternalPath("public/ranktables") / file}), {"chip", "ranks", "servers"}),
              expected);
  }
}

TEST_F(TopoOnUsersFiles, ReadsSimAiTopologies) {
  const Sandbox sandbox;
  const auto outline = [&](const std::string& file, int servers, int devices) {
    sandbox.Write(
        "s.yaml",
        fmt::format("{{chip: a2, servers: {}, devices_per_server: {}, fabric: {{kind: graph, file: '{}'}}}}",
                    servers, devices, (ExternalPath("public/aicb") / file).string()));
    return Values(Json(sandbox, {"s.yaml"}), {"switches", "links", "bisection_GBps"});
  };
  // The GPUs' own links of 25 and 12.5 GB/s are the narrowest cut.
  EXPECT_EQ(outline("topo_rail_16g.txt", 2, 8), "16 96 200");
  EXPECT_EQ(outline("topo_rail_16g.txt", 2, 4), "16 80 100");
  EXPECT_EQ(outline("topo_spectrumx_128g.txt", 16, 8), "72 768 800");
}

}  // namespace
}  // namespace hcclsim
