#include "hccl_core/rank_table/rank_table.h"

#include <gmock/gmock.h>

#include <random>

#include "rank_table/table_summary.h"

namespace hccl {
namespace {

using enum DevType;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kServerList =
    R"({"status": "completed", "version": "1.0", "server_count": "2", "server_list": [
{"server_id": "b", "device": [
  {"device_id": "5", "device_ip": "10.0.1.5", "rank_id": "3"},
  {"device_id": "4", "device_ip": "10.0.1.4", "rank_id": "2"}]},
{"server_id": "a", "device": [
  {"device_id": "0", "device_ip": "10.0.0.1", "rank_id": "0"},
  {"device_id": "1", "device_ip": "10.0.0.2", "rank_id": "1"}]}]})";

constexpr std::string_view kSuperpods = R"({"status": "completed", "version": "1.2", "server_list": [
{"server_id": "a", "device": [{"device_id": "0", "super_device_id": "7", "device_ip": "::1", "rank_id": "2"}]},
{"server_id": "b", "device": [{"device_id": "0", "super_device_id": "8", "device_ip": "::2", "rank_id": "1"}]},
{"server_id": "c", "device": [{"device_id": "9", "super_device_id": "7", "device_ip": "::3", "rank_id": "0"}]}],
"super_pod_list": [{"super_pod_id": "x", "server_list": [{"server_id":"a"}, {"server_id":"b"}]},
                   {"super_pod_id": "y", "server_list": [{"server_id":"c"}]}]})";

constexpr std::string_view kGroupList = R"({"status": "completed", "group_count": "1", "group_list": [
{"device_count": "3", "instance_count": "2", "instance_list": [
  {"server_id": "9", "devices": [{"device_id": "0", "device_ip": "10.0.0.1"}]},
  {"server_id": "10", "devices": [{"device_id": "3", "device_ip": "10.0.0.2"}, {"device_id": "2", "device_ip": "10.0.0.3"}]}]}]})";

constexpr std::string_view kRankList = R"({"version": "2.0", "rank_count": 2, "rank_list": [
{"rank_id": 1, "local_id": 40, "device_id": 0, "level_list": [
  {"net_layer": 0, "net_instance_id": "s", "net_type": "TOPO_FILE_DESC", "rank_addr_list": []},
  {"net_layer": 1, "net_instance_id": "p", "net_type": "CLOS", "rank_addr_list": [
    {"addr_type": "IPV4", "addr": "10.0.0.9", "ports": ["0/4"]}]}]},
{"rank_id": 0, "local_id": 3, "device_id": 3, "level_list": [
  {"net_layer": 0, "net_instance_id": "s", "net_type": "TOPO_FILE_DESC", "rank_addr_list": []},
  {"net_layer": 1, "net_instance_id":"p", "net_type": "CLOS", "rank_addr_list": []}]}]})";

constexpr std::string_view kTopology = R"({"version": "2.0", "peer_count": 3, "edge_count": 3,
"peer_list": [{"local_id": 3}, {"local_id": 4}, {"local_id": 40}], "edge_list": [
{"net_layer": 0, "link_type": "PEER2PEER", "protocols": ["UB_CTP"], "local_a": 40, "local_a_ports": ["1/0"], "local_b": 3, "local_b_ports": ["1/0"]},
{"net_layer": 1, "link_type": "PEER2NET", "protocols": ["UB_TP"], "local_a": 4, "local_a_ports": ["0/0"]},
{"net_layer": 2, "link_type": "PEER2NET", "protocols": ["ROCE"], "local_a": 3, "local_a_ports": ["0/8"], "position": "HOST"}]})";

using Edits = std::vector<std::pair<std::string_view, std::string_view>>;

std::string Edited(std::string_view original, const Edits& edits) {
  std::string text(original);
  for (const auto& [from, to] : edits) text.replace(text.find(from), from.size(), to);
  return text;
}

TEST(RankTable, NumbersServersAndSuperpodsByLowestRank) {
  const RankTable table = ReadRankTable(kServerList);
  EXPECT_THAT(table.ranks, ElementsAre(RankEntry{0, 0, 0, "10.0.0.1"}, RankEntry{0, 0, 1, "10.0.0.2"},
                                       RankEntry{0, 1, 4, "10.0.1.4"}, RankEntry{0, 1, 5, "10.0.1.5"}));
  EXPECT_EQ(Summary(table), "a:0-1 b:4-5");
  EXPECT_TRUE(table.warnings.empty());
  EXPECT_THAT(ReadRankTable(kSuperpods).superpod_ids, ElementsAre("y", "x"));
  EXPECT_EQ(Summary(ReadRankTable(kSuperpods)), "y/c:9 x/b:0 x/a:0");
}

TEST(RankTable, OnA3ServersOutsideSuperpodsStandAlone) {
  EXPECT_EQ(Summary(ReadRankTable(kServerList, DEV_TYPE_910_93)), "a/a:0-1 b/b:4-5");
}

TEST(RankTable, GroupListRanksFollowIdsAsStrings) {
  EXPECT_EQ(Summary(ReadRankTable(kGroupList)), "10:2-3 9:0");
}

TEST(RankTable, RankListPlacesByLocalIdAndNetInstance) {
  const RankTable table = ReadRankTable(kRankList, DEV_TYPE_950);
  EXPECT_EQ(Summary(table), "p/s:3,40");
  EXPECT_EQ(table.ranks[1].ip, "10.0.0.9");
}

TEST(RankTable, WarnsOnceOfWhatHcclWouldRefuse) {
  const RankTable table =
      ReadRankTable(Edited(kServerList, {{R"("5")", "5"}, {R"("3")", "3"}, {"status", "Status"}}));
  EXPECT_EQ(Summary(table), "a:0-1 b:4-5");
  ASSERT_THAT(Places(table.warnings),
              ElementsAre("1 EI0017 Status", "3 EI0017 server_list[0].device[0].device_id"));
  EXPECT_THAT(table.warnings[1].expected, HasSubstr("HCCL itself would refuse a bare number (and 1 more"));
}

TEST(RankTable, ReportsEveryFaultWithBomAndCrlfToo) {
  const std::string text = Edited(kServerList, {{R"("2")", R"("3")"},
                                                {"10.0.1.4", "10.0.1"},
                                                {R"("device_id": "0", )", ""},
                                                {R"(k_id": "1")", R"(k_id": "4")"}});
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : text) windows += c == '\n' ? "\r\n" : std::string(1, c);
  for (const std::string& variant : {text, windows}) {
    EXPECT_EQ(RankTableError(FaultsOf(variant)).Describe("t.json"),
              R"(t.json:1: EI0014: server_count is "3"; expected "2", the length of server_list
t.json:4: EI0014: server_list[0].device[1].device_ip is "10.0.1"; expected an IPv4 or IPv6 address
t.json:6: EI0017: server_list[1].device[0].device_id is missing; expected a whole number from 0 to 15
t.json:7: EI0014: server_list[1].device[1].rank_id is "4"; expected a whole number from 0 to 3)");
  }
}

TEST(RankTable, EachRuleFindsItsFaultAndNoOther) {
  struct Case {
    std::string_view table;
    Edits edits;
    std::string place;
    std::optional<DevType> chip;
  };
  const std::vector<Case> cases = {
      {kServerList, {{"completed", "initializing"}}, "1 EI0014 status"},
      {kServerList, {{"1.0", "3.0"}}, "1 EI0014 version"},
      {kServerList, {{R"("version": "1.0",)", ""}}, "1 EI0017 version"},
      {kServerList, {{"server_list", "servers"}}, "1 EI0017 server_list"},
      {kServerList, {{R"("a")", R"("b")"}}, "5 EI0014 server_list[1].server_id"},
      {kServerList, {{R"("a")", "null"}}, "5 EI0017 server_list[1].server_id"},
      {kServerList, {{R"("a",)", R"("a", "server_id": "a",)"}}, "5 EI0014 server_list[1].server_id"},
      {kServerList, {{R"("5")", R"("4")"}}, "4 EI0014 server_list[0].device[1].device_id"},
      {kServerList, {{R"("5")", R"("16")"}}, "3 EI0014 server_list[0].device[0].device_id"},
      {kServerList, {{R"("5")", R"("8")"}}, "3 EI0014 server_list[0].device[0].device_id", DEV_TYPE_910},
      {kServerList, {{R"("5")", R"("5", "host_port": "0")"}}, "3 EI0014 server_list[0].device[0].host_port"},
      {kServerList, {{R"("3")", R"("2")"}}, "4 EI0014 server_list[0].device[1].rank_id"},
      {kServerList, {{R"("3")", R"("-3")"}}, "3 EI0014 server_list[0].device[0].rank_id"},
      {kServerList,
       {{R"("1"})", R"("3" })"}, {R"("3"})", R"("1"})"}},
       "7 EI0014 server_list[1].device[1].rank_id"},
      {kServerList, {{"10.0.0.2", "10.0.1.5"}}, "7 EI0014 server_list[1].device[1].device_ip"},
      {kServerList, {{"10.0.0.2", "fe80::1"}}, "7 EI0014 server_list[1].device[1].device_ip"},
      {kServerList, {{"10.0.0.2", ""}}, "7 EI0017 server_list[1].device[1].device_ip"},
      {kSuperpods, {{"::2", "0::1"}}, "3 EI0014 server_list[1].device[0].device_ip"},
      {kSuperpods, {{R"("8")", R"("7")"}}, "3 EI0014 server_list[1].device[0].super_device_id"},
      {kSuperpods, {{R"("y")", R"("x")"}}, "6 EI0014 super_pod_list[1].super_pod_id"},
      {kSuperpods, {{R"(, {"server_id":"b"})", ""}}, "3 EI0014 server_list[1].server_id"},
      {kSuperpods,
       {{R"(:"c"})", R"(:"c"}, {"server_id": "d"})"}},
       "6 EI0014 super_pod_list[1].server_list[1].server_id"},
      {kSuperpods,
       {{R"(:"c"})", R"(:"c"}, {"server_id": "a"})"}},
       "6 EI0014 super_pod_list[1].server_list[1].server_id"},
      {kSuperpods,
       {{R"(:"c")", R"(: "b")"}, {R"(:"b")", R"(:"c")"}, {R"("7")", R"("6")"}},
       "4 EI0014 server_list[2].server_id"},
      {kGroupList, {{R"("3")", R"("4")"}}, "2 EI0014 group_list[0].device_count"},
      {kGroupList, {}, "4 EI0014 group_list[0].instance_list[1].server_id", DEV_TYPE_910},
      {kRankList, {{R"(count": 2)", R"(count": "2")"}}, "1 EI0017 rank_count"},
      {kRankList, {{R"(count": 2)", R"(count": 3)"}}, "1 EI0014 rank_count"},
      {kRankList, {{"40", "3"}}, "6 EI0014 rank_list[1].local_id"},
      {kRankList, {{"40", "65"}}, "2 EI0014 rank_list[0].local_id"},
      {kRankList, {{"40", "4.5"}}, "2 EI0014 rank_list[0].local_id"},
      {kRankList, {{"TOPO_FILE_DESC", "CLOS"}}, "3 EI0014 rank_list[0].level_list[0].net_type"},
      {kRankList,
       {{R"(layer": 0)", R"(layer": 1)"}, {R"(1, "net_instance_id": "p")", R"(2, "net_instance_id": "p")"}},
       "3 EI0014 rank_list[0].level_list[0].net_layer"},
      {kRankList, {{"IPV4", "IPV6"}}, "5 EI0014 rank_list[0].level_list[1].rank_addr_list[0].addr"},
      {kRankList, {{R"(:"p")", R"(:"q")"}}, "8 EI0014 rank_list[1].level_list[1].net_instance_id"},
  };
  for (const auto& [table, edits, place, chip] : cases) {
    EXPECT_THAT(Places(FaultsOf(Edited(table, edits), chip)), ElementsAre(place));
  }
}

TEST(RankTable, SyntaxErrorsGiveLineAndColumn) {
  EXPECT_THAT(Describe(FaultsOf("{\n  \"a\": [1,]\n}").at(0), "t"),
              HasSubstr("t:2:11: EI0004: the file is not JSON"));
  EXPECT_EQ(FaultsOf("\xEF\xBB\xBF{]").at(0).column, 2);
  for (const std::string_view text : {"", "[]", "{} {}", "// note\n{}", "{\"a\": 1e999}", "\xFF\xFE{"}) {
    EXPECT_EQ(FaultsOf(text).at(0).code, "EI0004") << text;
  }
}

TEST(RankTable, RefusesPastItsLimits) {
  EXPECT_EQ(FaultsOf(std::string(1000000, '[')).at(0).column, 33);
  EXPECT_THAT(FaultsOf(std::string(kMaxRankTableBytes + 1, ' ')).at(0).expected, HasSubstr("256 MiB"));
  std::string junk = R"({"status": "completed", "version": "1.0", "server_list": [0)";
  for (int i = 0; i < 20000; ++i) junk += ",0";
  EXPECT_EQ(FaultsOf(junk + "]}").back().expected, "fewer than 10000 faults");
}

TEST(RankTable, ADamagedTableIsRefusedOrStillWhole) {
  std::mt19937 random(1);
  constexpr std::string_view kCharacters = "{}[]\",:0129a-";
  for (const std::string_view original : {kServerList, kSuperpods, kGroupList, kRankList}) {
    for (int round = 0; round < 500; ++round) {
      std::string text(original);
      text[random() % text.size()] = kCharacters[random() % kCharacters.size()];
      if (!FaultsOf(text).empty()) continue;
      EXPECT_EQ(ReadRankTable(text).ranks.size(), ReadRankTable(original).ranks.size()) << text;
    }
  }
}

TEST(TopologyFile, GivesDirectLinksAndSwitchPorts) {
  const ServerWiring wiring = ReadTopologyFile(kTopology, ReadRankTable(kRankList));
  EXPECT_THAT(wiring.direct_links, ElementsAre(std::pair(3, 40)));
  EXPECT_THAT(wiring.switched, ElementsAre(4));
}

TEST(TopologyFile, ReportsEveryFault) {
  const std::string text =
      Edited(kTopology, {{"40}", "41}"}, {R"(edge_count": 3)", R"(edge_count": 2)"}, {"UB_TP", "USB"}});
  try {
    ReadTopologyFile(text, ReadRankTable(kRankList));
    FAIL() << "accepted";
  } catch (const RankTableError& error) {
    EXPECT_THAT(Places(error.faults()),
                ElementsAre("1 EI0014 edge_count", "2 EI0014 peer_list", "3 EI0014 edge_list[0].local_a",
                            "4 EI0014 edge_list[1].protocols[0]"));
  }
  EXPECT_THROW(ReadTopologyFile(kTopology, ReadRankTable(kServerList)), RankTableError);
}

TEST(RankTableWriter, ReadsBackTheSame) {
  for (const auto& [text, version] :
       {std::pair(kServerList, "1.0"), {kSuperpods, "1.2"}, {kGroupList, "1.0"}, {kRankList, "2.0"}}) {
    RankTable table = ReadRankTable(text);
    table.server_ids[0] = "rack \"7\"\\\n\u670D";
    const RankTable again = ReadRankTable(WriteRankTable(table));
    EXPECT_EQ(again.version, version);
    EXPECT_EQ(again.ranks, table.ranks);
    EXPECT_EQ(Summary(again), Summary(table));
    EXPECT_TRUE(again.warnings.empty());
  }
}

TEST(RankTableWriter, PicksAVersionThatHoldsTheTable) {
  const auto round_trip = [](std::vector<RankEntry> ranks) {
    const RankTable table = ReadRankTable(WriteRankTable({.ranks = std::move(ranks)}));
    return table.version + " " + Summary(table);
  };
  EXPECT_EQ(round_trip({{0, 0, 15}, {0, 1, 0}}), "1.0 server0:15 server1:0");
  EXPECT_EQ(round_trip({{0, 0, 0}, {1, 1, 0}}), "1.2 0/server0:0 1/server1:0");
  EXPECT_EQ(round_trip({{0, 0, 16}}), "2.0 server0:16");
  EXPECT_EQ(round_trip({{0, 0, 0}, {0, 1, 0}, {0, 0, 1}}), "2.0 server0:0 server1:0 server0:1");
  EXPECT_THROW(round_trip({{0, 0, 65}}), InvalidParamsException);
}

TEST(RankTableWriter, HoldsTheLargestCommunicator) {
  RankTable table;
  for (RankId rank = 0; rank < kMaxRanks; ++rank) table.ranks.push_back({rank / 512, rank / 16, rank % 16});
  RankTable again = ReadRankTable(WriteRankTable(table), DEV_TYPE_910_93);
  for (RankEntry& entry : again.ranks) entry.ip.clear();
  EXPECT_TRUE(again.ranks == table.ranks);
  table.ranks.push_back({127, 4096, 0});
  EXPECT_THROW(WriteRankTable(table), InvalidParamsException);
}

}  // namespace
}  // namespace hccl
