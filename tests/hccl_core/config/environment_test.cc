#include "hccl_core/config/environment.h"

#include <gmock/gmock.h>

namespace hccl {
namespace {

using enum DevType;
using enum LevelChoice;
using testing::ElementsAre;
using testing::HasSubstr;

Settings With(const std::string& name, const std::string& value, DevType chip = DEV_TYPE_910B) {
  return ParseSettings({{name, value}}, chip);
}

std::string ErrorOf(const std::vector<EnvironmentVariable>& variables, DevType chip = DEV_TYPE_910B) {
  try {
    ParseSettings(variables, chip);
  } catch (const EnvironmentError& error) {
    EXPECT_THAT(error.what(), testing::StartsWith("EI0001: " + error.variable() + " is \""));
    return error.what();
  }
  return "accepted";
}

LevelChoices AlgoOf(const Settings& settings, Op op) { return settings.algo[static_cast<size_t>(op)]; }

TEST(Environment, SetsEachField) {
  const Settings settings = ParseSettings({{"HCCL_BUFFSIZE", " 8192\r"},
                                           {"HCCL_DETERMINISTIC", "Strict"},
                                           {"HCCL_OP_EXPANSION_MODE", "AI_CPU"},
                                           {"HCCL_EXEC_TIMEOUT", "0"},
                                           {"HCCL_INTRA_PCIE_ENABLE", "0"},
                                           {"HCCL_INTRA_ROCE_ENABLE", "1"},
                                           {"HCCL_INTER_HCCS_DISABLE", "true"},
                                           {"HCCL_RDMA_QPS_PER_CONNECTION", "4"},
                                           {"HCCL_MULTI_QP_THRESHOLD", "64"},
                                           {"HCCL_RDMA_TIMEOUT", "9"},
                                           {"HCCL_RDMA_RETRY_CNT", "2"}},
                                          DEV_TYPE_GENERIC);
  EXPECT_EQ(settings.buffer_size, 8 * kGiB);
  EXPECT_EQ(settings.determinism, Determinism::kStrict);
  EXPECT_EQ(settings.expansion, Expansion::kAiCpu);
  EXPECT_EQ(settings.exec_timeout_seconds, 0);
  EXPECT_TRUE(settings.intra_roce);
  EXPECT_TRUE(settings.inter_hccs_disabled);
  EXPECT_EQ(settings.queue_pairs, 4);
  EXPECT_EQ(settings.multi_qp_threshold, 65536);
  EXPECT_EQ(settings.rdma_timeout_exponent, 9);
  EXPECT_EQ(settings.rdma_retries, 2);
  EXPECT_THAT(settings.without_effect, ElementsAre());
}

TEST(Environment, RangesEndWhereHcclsDo) {
  struct Range {
    std::string name;
    DevType chip;
    int64_t low, high;
  };
  for (const auto& [name, chip, low, high] : std::vector<Range>{
           {"HCCL_BUFFSIZE", DEV_TYPE_910, 1, 1 << 26},
           {"HCCL_EXEC_TIMEOUT", DEV_TYPE_910, 1, 17340},
           {"HCCL_EXEC_TIMEOUT", DEV_TYPE_910_93, 0, 2147483647},
           {"HCCL_INTRA_ROCE_ENABLE", DEV_TYPE_910B, 0, 1},
           {"HCCL_RDMA_QPS_PER_CONNECTION", DEV_TYPE_910B, 1, 32},
           {"HCCL_RDMA_QPS_PER_CONNECTION", DEV_TYPE_910, 1, 32},
           {"HCCL_MULTI_QP_THRESHOLD", DEV_TYPE_950, 1, 8192},
           {"HCCL_RDMA_TIMEOUT", DEV_TYPE_910, 5, 24},
           {"HCCL_RDMA_TIMEOUT", DEV_TYPE_910B, 5, 20},
           {"HCCL_RDMA_TIMEOUT", DEV_TYPE_GENERIC, 0, 31},
           {"HCCL_RDMA_RETRY_CNT", DEV_TYPE_910_93, 1, 7},
       }) {
    for (const int64_t value : {low - 1, low, high, high + 1}) {
      EXPECT_EQ(ErrorOf({{name, std::to_string(value)}}, chip) == "accepted", value >= low && value <= high)
          << name << "=" << value;
    }
    for (const char* value : {"", "6M", "0x6", "6.123", "6.", "1e1", "99999999999999999999999"}) {
      EXPECT_THAT(ErrorOf({{name, value}}, chip), HasSubstr(name + " is \"" + value + "\"; expected"));
    }
  }
}

TEST(Environment, TimeoutIsWhatTheChipApplies) {
  EXPECT_EQ(With("HCCL_EXEC_TIMEOUT", "600", DEV_TYPE_910).exec_timeout_seconds, 8 * 68);
  EXPECT_EQ(With("HCCL_EXEC_TIMEOUT", "5", DEV_TYPE_910).exec_timeout_seconds, 68);
  EXPECT_EQ(With("HCCL_EXEC_TIMEOUT", "600").exec_timeout_seconds, 600);
  EXPECT_EQ(With("HCCL_EXEC_TIMEOUT", "0.05").exec_timeout_seconds, 1);
  EXPECT_EQ(With("HCCL_OP_EXPANSION_MODE", "AIV").exec_timeout_seconds, 1091);
  const EnvironmentVariable aiv = {"HCCL_OP_EXPANSION_MODE", "AIV"};
  for (const auto& [value, applied] : {std::pair("0", 1091), {"30", 30}, {"5000", 1091}}) {
    EXPECT_EQ(ParseSettings({{"HCCL_EXEC_TIMEOUT", value}, aiv}, DEV_TYPE_910B).exec_timeout_seconds,
              applied);
  }
  EXPECT_THAT(ErrorOf({aiv, {"HCCL_EXEC_TIMEOUT", "0.05"}}), HasSubstr("not modelled"));
}

TEST(Environment, RefusesWhatTheChipOrTheTwinLacks) {
  EXPECT_THAT(ErrorOf({{"HCCL_OP_EXPANSION_MODE", "CCU_MS"}}, DEV_TYPE_950),
              HasSubstr("CCU_MS runs on the CCU"));
  EXPECT_THAT(ErrorOf({{"HCCL_OP_EXPANSION_MODE", "HOST"}}, DEV_TYPE_950),
              HasSubstr("AI_CPU, AICPU_TS, AICPU_CacheDisable or AIV on chip 950"));
  EXPECT_THAT(ErrorOf({{"HCCL_DETERMINISTIC", "strict"}}, DEV_TYPE_910),
              HasSubstr("false or true on chip 910"));
  EXPECT_THAT(ErrorOf({{"HCCL_INTRA_PCIE_ENABLE", "1"}, {"HCCL_INTRA_ROCE_ENABLE", "1"}}),
              HasSubstr("0 while HCCL_INTRA_ROCE_ENABLE is 1"));
  EXPECT_THAT(ErrorOf({{"HCCL_ALGO", "level1:ring"}}, DEV_TYPE_950), HasSubstr("NA or NHR on chip 950"));
  EXPECT_EQ(AlgoOf(With("HCCL_ALGO", "level1:NHR", DEV_TYPE_950), Op::kReduce)[1], kNhr);
}

TEST(Environment, ListsWhatHasNoEffect) {
  const Settings settings = ParseSettings({{"HCCL_SOCKET_IFNAME", "eth0"},
                                           {"HCCL_OP_EXPANSION_MODE", "AI_CPU"},
                                           {"HCCL_INTER_HCCS_DISABLE", "TRUE"},
                                           {"HCCL_CONNECT_TIMEOUT", "600"}},
                                          DEV_TYPE_910);
  EXPECT_THAT(settings.without_effect, ElementsAre("HCCL_CONNECT_TIMEOUT", "HCCL_INTER_HCCS_DISABLE",
                                                   "HCCL_OP_EXPANSION_MODE", "HCCL_SOCKET_IFNAME"));
  EXPECT_FALSE(settings.inter_hccs_disabled);
  EXPECT_EQ(settings.expansion, std::nullopt);
}

TEST(Environment, TellsKnownNamesFromOthers) {
  EXPECT_TRUE(IsKnownVariable("HCCL_ALGO"));
  EXPECT_TRUE(IsKnownVariable("HCCL_IF_IP"));
  EXPECT_FALSE(IsKnownVariable("HCCL_BUFSIZE"));
  EXPECT_THAT(ErrorOf({{"HCCL_BUFSIZE", "1"}}), HasSubstr("the name of an HCCL variable"));
  EXPECT_THAT(ErrorOf({{"HCCL_BUFFSIZE", "1"}, {"HCCL_BUFFSIZE", "2"}}), HasSubstr("only once"));
}

TEST(AlgoVariable, GlobalFormCoversEveryOp) {
  EXPECT_THAT(With("HCCL_ALGO", "level2:NB; level0:NA; level1:H-D_R").algo,
              testing::Each(ElementsAre(kDefault, kHd, kNb, kDefault)));
  EXPECT_THAT(With("HCCL_ALGO", "").algo, testing::Each(testing::Each(kDefault)));
}

TEST(AlgoVariable, PerOpFormCoversAnOpAndItsVForms) {
  const Settings settings =
      With("HCCL_ALGO", "allreduce=level0:NA;level1:ring/alltoall=level0:fullmesh;level1:pairwise");
  EXPECT_THAT(AlgoOf(settings, Op::kAllReduce), ElementsAre(kDefault, kRing, kDefault, kDefault));
  EXPECT_THAT(AlgoOf(settings, Op::kAllToAllVC), ElementsAre(kFullMesh, kPairwise, kDefault, kDefault));
  EXPECT_THAT(AlgoOf(settings, Op::kAllGather), testing::Each(kDefault));
}

TEST(AlgoVariable, NamesThePartAtFault) {
  for (const auto& [value, message] : {
           std::pair("level1:ring;level1:NB", "level1 only once"),
           {"level4:ring", R"(level2 or level3, not "level4")"},
           {"level1:tree", R"(fullmesh, not "tree")"},
           {"level1:nhr", R"("NHR", not "nhr")"},
           {"ring", "levelN:algorithm items"},
           {"level1:ring;", "no empty item"},
           {"/allreduce=level1:ring", "no empty item"},
           {"level1:ring/level1:NB", "op=levels items"},
           {"level1:ring/allreduce=level1:NB", "op=levels items"},
           {"others=level1:NB", R"(not "others")"},
           {"reduce=level1:NB/reduce=level1:ring", "reduce only once"},
           {"reduce=level0:null", "not level0:null"},
           {"allreduce:sole{mesh}", "not modelled"},
       }) {
    EXPECT_THAT(ErrorOf({{"HCCL_ALGO", value}}), HasSubstr(message)) << value;
  }
}

}  // namespace
}  // namespace hccl
