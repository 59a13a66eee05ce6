#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "program.h"
#include "refusal.h"

namespace hcclsim {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// The ideal chip's NIC has 25 GB/s and 1 us.
FabricSpec FabricOf(const std::string& yaml) {
  return ScenarioOf("chip: ideal\nfabric: " + yaml).cluster.fabric;
}

std::string TextOf(const LinkSpec& link) {
  return fmt::format("{}GB/s {}us", link.bandwidth.bytes_per_second / 1e9, link.latency.InMicroseconds());
}

std::vector<std::string> LinksOf(const FabricSpec& fabric) {
  std::vector<std::string> links;
  links.reserve(fabric.links.size());
  for (const auto& [from, to, link] : fabric.links)
    links.push_back(fmt::format("{} {} {}", from, to, TextOf(link)));
  return links;
}

TEST(FabricReader, CompletesPartlyGivenLinksFromTheNic) {
  const FabricSpec fabric = FabricOf(
      "{kind: Fat-Tree, link: {bandwidth: 400Gbps}, uplink: {latency: 3us}, core_link: 800Gbps, "
      "oversubscription: '3:2', routing: spray}");
  EXPECT_EQ(fabric.kind, FabricKind::kFatTree);
  EXPECT_EQ(fabric.routing, Routing::kSpray);
  EXPECT_EQ(TextOf(*fabric.link), "50GB/s 1us");
  EXPECT_EQ(TextOf(*fabric.uplink), "25GB/s 3us");
  EXPECT_EQ(TextOf(*fabric.top_link), "100GB/s 1us");
  EXPECT_EQ(fabric.oversubscription, 1.5);
  EXPECT_EQ(FabricOf("rail").kind, FabricKind::kRail);
  EXPECT_THAT(FabricOf("{kind: torus, dimensions: 4x2}").dimensions, ElementsAre(4, 2));
}

TEST(FabricReader, TakesEveryFormOfGraphLink) {
  EXPECT_THAT(
      LinksOf(FabricOf("{kind: graph, link: {latency: 2us}, nodes: [s, tor-1], links: [rank0-tor-1, [1, s], "
                       "[s, tor-1, 5GB/s, 7us], {link: tor-1-S, bandwidth: 6GB/s}, "
                       "{link: [s, rank2], latency: 0us}, {from: 3, to: s}]}")),
      ElementsAre("rank0 tor-1 25GB/s 2us", "rank1 s 25GB/s 2us", "s tor-1 5GB/s 7us", "tor-1 S 6GB/s 2us",
                  "s rank2 25GB/s 0us", "rank3 s 25GB/s 2us"));
}

TEST(FabricReader, RefusesWithTheKeyAndTheCause) {
  for (const auto& [yaml, message] : {
           std::pair("{spines: 2}",
                     "s.yaml:2: fabric.spines: does not apply to a fabric of kind switch; it needs kind: "
                     "leaf_spine or"),
           {"{kind: torus, routing: spray}", "fabric.routing: does not apply"},
           {"{kind: rail, spine: 2}", "did you mean 'spines'"},
           {"{kind: rail, spines: 0}", "fabric.spines"},
           {"{kind: rail, link: {bandwidth: 200}}", "fabric.link.bandwidth"},
           {"{kind: rail, oversubscription: '1:0'}", "expected a ratio"},
           {"{kind: rail, oversubscription: 2, uplink: {bandwidth: 1GB/s}}", "keep one"},
           {"{kind: fat_tree, k: 5}", "even"},
           {"{kind: fat_tree, k: 4, cores: 4}", "fabric.cores: k already fixes this"},
           {"{kind: torus, dimensions: []}", "expected 1 to 16 sizes"},
           {"graph", "a graph needs links"},
           {"{kind: graph, links: [a-b-c]}", "fabric.links.0: 'a-b-c' is not clearly two nodes"},
           {"{kind: graph, nodes: [a], links: [rank0-b]}", "'b' is neither a rank nor listed"},
           {"{kind: graph, links: [[a]]}", "expected [a, b]"},
           {"{kind: graph, file: f, links: [a-b]}", "keep one"},
           {"{kind: simgrid}", "fabric.file"},
       }) {
    EXPECT_THAT(RefusalOf([&] { FabricOf(yaml); }), HasSubstr(message));
  }
}

TEST(FabricReader, TakesTheKeysOfItsSchema) {
  const Field schema = Field::Load(HCCLSIM_SOURCE_DIR "/scenarios/schema/fabric.schema.json");
  std::set<std::string> offered;
  for (const Field& kind : schema.Nearest("definitions.kind.enum").Items()) {
    const std::string refusal = RefusalOf([&] { FabricOf("{zzz: 1, kind: " + kind.Text() + "}"); });
    for (const std::string_view key : Split(Split(refusal, ':').back(), ',')) offered.emplace(key);
  }
  std::set<std::string> listed;
  for (const auto& entry : schema["properties"].Entries()) listed.insert(entry.first);
  EXPECT_EQ(listed, offered);
}

// Two GPUs of one server, on two NVSwitches and a switch.
constexpr std::string_view kSimAiFile =
    "5 2 2 1 6 H100\n2 3 4\n0 2 800Gbps 0.000025ms 0\n0 3 800Gbps 0.000025ms 0\n1 2 800Gbps 25ns 0\n"
    "3 1 800Gbps 25ns 0\n0 4 200Gbps 0.001ms 0\n4 1 100Gbps 0.0005ms 0\n";

FabricSpec SimAiFabric(std::string_view text, const std::string& more = "") {
  return FabricOf(fmt::format("{{kind: graph, file: '{}'{}}}", Sandbox().Write("topo.txt", text), more));
}

TEST(SimAiTopology, GivesTheFabricAndTheServerSwitch) {
  std::string saved_on_windows = "\xEF\xBB\xBF";
  for (const char letter : kSimAiFile)
    saved_on_windows += letter == '\n' ? "\t\r\n\r\n" : std::string(1, letter);
  for (const std::string_view text : {kSimAiFile, std::string_view(saved_on_windows)}) {
    const FabricSpec fabric = SimAiFabric(text);
    EXPECT_THAT(LinksOf(fabric), ElementsAre("rank0 switch4 25GB/s 1us", "rank1 switch4 12.5GB/s 0.5us"));
    EXPECT_EQ(TextOf(*fabric.server_link), "200GB/s 0.025us");
    EXPECT_EQ(fabric.slots_per_server, 2);
  }
  EXPECT_FALSE(SimAiFabric(kSimAiFile, ", server_wiring: chip").server_link);
}

TEST(SimAiTopology, RefusesWithTheLine) {
  for (const auto& [right, wrong, message] : {
           std::tuple("5 2 2 1 6", "nodes", "topo.txt:1: expected five counts"),
           {"1 6 H100", "1 7", "promises 7 links, but the file has 6"},
           {"2 3 4\n", "2 3 3\n", "topo.txt:2: expected each switch id from 2 to 4 once"},
           {"0 4 200Gbps", "0 5 200Gbps", "topo.txt:7: expected two different nodes"},
           {"200Gbps", "200", "topo.txt:7: "},
           {"0.001ms 0", "0.001ms 0.01", "topo.txt:7: packet loss is not modelled"},
           {"3 1 800Gbps", "3 1 400Gbps", "GPU 1 has other NVSwitch links"},
           {"5 2 2", "5 1 2", "topo.txt:5: an NVSwitch may only join the GPUs of one server"},
       }) {
    std::string text(kSimAiFile);
    text.replace(text.find(right), std::string_view(right).size(), wrong);
    EXPECT_THAT(RefusalOf([&] { SimAiFabric(text); }), HasSubstr(message));
  }
}

}  // namespace
}  // namespace hcclsim
