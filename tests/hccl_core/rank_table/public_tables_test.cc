#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "external_data.h"
#include "rank_table/table_summary.h"

namespace hccl {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

class PublicTables : public hcclsim::ExternalDataTest {
 protected:
  std::string Text(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(ExternalPath("public/ranktables/" + name + ".json")).rdbuf();
    return text.str();
  }
  std::vector<Finding> Faults(const std::string& name) const { return FaultsOf(Text("bad/" + name)); }
  ServerWiring Wiring(const std::string& name) const {
    return ReadTopologyFile(Text(name + ".topo"), ReadRankTable(Text(name)));
  }
};

TEST_F(PublicTables, ReadAsTheirAuthorsMeant) {
  std::string cloud = "10.155.170.53:0-7";
  for (int host = 54; host <= 60; ++host) cloud += fmt::format(" 10.155.170.{}:0-7", host);
  for (const auto& [name, summary] : std::vector<std::pair<std::string, std::string>>{
           {"v1_0_1x8", "SERVER_ID_SV1:0-7"},
           {"v1_0_1x2_no_device_ip", "node_0:0-1"},
           {"v1_0_1x4_devices_4to7", "127.0.0.1:4-7"},
           {"v1_0_1x4_devices_0_1_4_5", "127.0.0.2:0-1,4-5"},
           {"v1_0_1x4_device_port", "node_0:0-3"},
           {"v1_0_2x8_mindie", "127.0.0.1:0-7 198.51.100.2:0-7"},
           {"v1_2_2pods_4x4", "0/node_0:0-3 0/node_1:0-3 1/node_2:0-3 1/node_3:0-3"},
           {"v1_2_2x16_ranks_out_of_order", "2/10.87.191.102:0-15 2/10.87.191.98:0-15"},
           {"v2_0_2p", "az0-rack0:0-1"},
           {"v2_0_2x2_mesh", "az0-rack0-pod0:0-1,8-9"},
           {"v2_0_16p_mesh", "superpod_0_0:0-15"},
           {"grouplist_lab_2x8", "10.155.111.169:0-7 10.155.111.176:0-7"},
           {"grouplist_cloud_8x8", cloud},
       }) {
    const RankTable table = ReadRankTable(Text(name));
    EXPECT_EQ(Summary(table), summary) << name;
    EXPECT_THAT(Places(table.warnings), ElementsAre()) << name;
    EXPECT_EQ(Summary(ReadRankTable(WriteRankTable(table))), summary) << name;
  }
}

TEST_F(PublicTables, TopologyFilesGiveTheirMeshes) {
  const ServerWiring square = Wiring("v2_0_2x2_mesh");
  EXPECT_THAT(square.direct_links,
              ElementsAre(std::pair(0, 1), std::pair(0, 8), std::pair(1, 9), std::pair(8, 9)));
  EXPECT_THAT(square.switched, ElementsAre(0, 1, 8, 9));
  EXPECT_THAT(Wiring("v2_0_16p_mesh").direct_links, SizeIs(16 * 15 / 2));
  EXPECT_THAT(Wiring("v2_0_16p_mesh").switched, ElementsAre());
}

TEST_F(PublicTables, BadOnesAreRefusedWithEveryFault) {
  EXPECT_THAT(Faults("placeholder_device_ip"),
              testing::AllOf(SizeIs(16), testing::Each(testing::Field(&Finding::value, R"("-.-.-.-")"))));
  EXPECT_THAT(Places(Faults("masked_ip_duplicate_server")),
              testing::AllOf(SizeIs(16 + 1), Contains("19 EI0014 server_list[1].server_id")));
  EXPECT_THAT(Places(Faults("server_count_mismatch")), ElementsAre("2 EI0014 server_count"));
  EXPECT_THAT(Describe(Faults("stray_brace").at(0), "t"), HasSubstr("t:33:17: EI0004"));
  EXPECT_THAT(Describe(Faults("unclosed_array").at(0), "t"), HasSubstr("t:17:19: EI0004"));
  EXPECT_THAT(Describe(Faults("mindie_global_table").at(0), "t"), HasSubstr("server_group_list"));
  // rank_count, then for each of two ranks device_id and the four fields of its level.
  EXPECT_THAT(Places(Faults("v2_0_draft_schema")),
              testing::AllOf(SizeIs(1 + (2 * 5)), Contains("3 EI0017 rank_count"),
                             Contains("5 EI0017 rank_list[0].device_id"),
                             Contains("22 EI0017 rank_list[1].level_list[0].net_layer")));
}

}  // namespace
}  // namespace hccl
