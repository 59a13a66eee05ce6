#include <fmt/core.h>
#include <gmock/gmock.h>

#include "selector/selection.h"

namespace hccl {
namespace {

using enum Op;
using enum DataType;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string RefusalOf(const Selection& selection, const Call& call) {
  try {
    selection.PlanOf(call);
  } catch (const HcclException& error) {
    return error.what();
  }
  return "";
}

std::vector<Variables> EnvironmentsFor(DevType chip) {
  std::vector<Variables> all = {{},
                                {{"HCCL_BUFFSIZE", "1"}},
                                {{"HCCL_DETERMINISTIC", "true"}},
                                {{"HCCL_OP_EXPANSION_MODE", "AIV"}},
                                {{"HCCL_INTER_HCCS_DISABLE", "TRUE"}}};
  for (const std::string name : {"NHR", "ring", "H-D_R", "NB", "AHC", "pipeline", "pairwise", "fullmesh"}) {
    const EnvironmentVariable algo = {"HCCL_ALGO", fmt::format("level0:NA;level1:{0};level2:{0}", name)};
    all.insert(all.end(), {{algo}, {algo, {"HCCL_OP_EXPANSION_MODE", "AIV"}}});
    if (chip == k950) break;
  }
  if (chip != k910) all.push_back({{"HCCL_DETERMINISTIC", "strict"}});
  return all;
}

void ExpectPlansForAllThatHcclTakes(const Selection& selection) {
  for (const Op op : {kAllReduce, kReduceScatter, kReduceScatterV, kAllGather, kAllGatherV, kBroadcast,
                      kReduce, kScatter, kAllToAll, kAllToAllV, kAllToAllVC, kBarrier}) {
    for (const uint64_t count : {uint64_t{0}, 16 * kKiB, 2 * kMiB, 2 * kGiB}) {
      for (const DataType type : {FP32, INT64}) {
        const std::string refusal = RefusalOf(selection, {.op = op, .data_type = type, .count = count});
        ASSERT_TRUE(refusal.empty() || refusal.starts_with("EI0003")) << refusal;
        if (!refusal.empty() && type == FP32) break;
      }
    }
  }
}

TEST(Selector, PlansEveryCallWithGoodArguments) {
  const std::vector<Shape> shapes = {{{1}},      {{2}},         {{7}},        {{8}},    {{1, 1, 1}},
                                     {{8, 8}},   {{4, 4, 4}},   {{8, 3}},     {{1, 4}}, {{2, 2}, {2, 2}},
                                     {{8}, {8}}, {{4, 4}, {4}}, {{4, 2}, {6}}};
  for (const DevType chip : {kIdeal, k910, kA2, kA3, k950}) {
    for (const Variables& variables : EnvironmentsFor(chip)) {
      for (const Shape& shape : shapes) {
        SCOPED_TRACE(fmt::format("{} {} {}", Name(chip), testing::PrintToString(shape),
                                 variables.empty() ? "" : variables[0].value));
        ExpectPlansForAllThatHcclTakes(Selection(chip, shape, variables));
      }
    }
  }
}

TEST(Selector, AvoidsAhcWhereItWouldRefuse) {
  const auto name_for = [](const std::vector<size_t>& servers) {
    Shape shape;
    for (const size_t count : servers) shape.emplace_back(count, 1);
    return Selection(kA3, shape).NameOf(kAllReduce, kGiB);
  };
  EXPECT_EQ(name_for({47, 48, 43}), "ahc");      // 3 x 97,008 slices.
  EXPECT_EQ(name_for({47, 48, 43, 41}), "nhr");  // 4 x 3,977,328.
}

TEST(Selector, GivesItsReasons) {
  EXPECT_THAT(
      Selection(kA2, {{8}}).PlanOf(kAllReduce, 64 * kKiB).reason,
      AllOf(HasSubstr("size = 64 KiB <= 256 KiB"), HasSubstr("expanded on host"), Not(HasSubstr("our own"))));
  EXPECT_THAT(Selection(kA3, {{16}}).PlanOf(kAllGather, kKiB).reason,
              AllOf(HasSubstr("our own rule"), HasSubstr("expanded on ai_cpu")));
  EXPECT_EQ(Selection(kA2, {{8}}, {{"HCCL_OP_EXPANSION_MODE", "AI_CPU"}}).PlanOf(kAllGather, kKiB).expansion,
            Expansion::kAiCpu);
}

TEST(Selector, SaysWhatItWasAskedForInVain) {
  const Variables algo = {{"HCCL_ALGO", "level0:ring;level1:NB;level2:ring"}};
  const auto idle = [](int level) {
    return HasSubstr(fmt::format("HCCL_ALGO level{} changes nothing", level));
  };
  const Selection selection(kA2, Servers(2, 8), algo);
  EXPECT_THAT(selection.PlanOf(kAllReduce, kGiB).reason, AllOf(idle(0), Not(idle(1)), idle(2), Not(idle(3))));
  EXPECT_THAT(selection.PlanOf({.count = 1, .algorithm = {"ring"}}).reason, idle(1));
  EXPECT_THAT(selection.PlanOf({.op = kSend, .messages = {{true, 1, 1}}}).reason, idle(1));
  EXPECT_THAT(Selection(k910, {{8}}, algo).PlanOf(kAllReduce, kGiB).reason, idle(1));
  EXPECT_THAT(
      Selection(kA3, Servers(2, 16), {{"HCCL_ALGO", "level1:pairwise"}}).PlanOf(kAllReduce, kGiB).reason,
      idle(1));
  EXPECT_THAT(Selection(kA2, {{8}}, {{"HCCL_OP_EXPANSION_MODE", "AIV"}}).PlanOf(kReduce, kKiB).reason,
              HasSubstr("no AIV rule applies"));
  EXPECT_THAT(RefusalOf(Selection(kA2, Servers(2, 8), {{"HCCL_ALGO", "level1:NHR_V1"}}), {.count = 1}),
              HasSubstr("NHR_V1, which is not modelled"));
  EXPECT_THAT(ParseSettings({{"HCCL_INTRA_ROCE_ENABLE", "1"}}, k910).without_effect,
              testing::ElementsAre("HCCL_INTRA_ROCE_ENABLE"));
}

TEST(Selector, VariablesMoveLinksToRoce) {
  const auto uses_roce = [](DevType chip, const Shape& shape, const Variables& variables, RankId peer) {
    return Selection(chip, shape, variables).communicator().TransportBetween(0, peer).IsRdma();
  };
  EXPECT_FALSE(uses_roce(kA2, {{16}}, {}, 8));
  EXPECT_TRUE(uses_roce(kA2, {{16}}, {{"HCCL_INTRA_ROCE_ENABLE", "1"}}, 8));
  EXPECT_FALSE(uses_roce(kA2, {{16}}, {{"HCCL_INTRA_ROCE_ENABLE", "1"}}, 7));
  EXPECT_FALSE(uses_roce(kA3, {{4, 4}}, {}, 4));
  EXPECT_TRUE(uses_roce(kA3, {{4, 4}}, {{"HCCL_INTER_HCCS_DISABLE", "TRUE"}}, 4));
  EXPECT_FALSE(uses_roce(kA3, {{4, 4}}, {{"HCCL_INTER_HCCS_DISABLE", "TRUE"}}, 3));
}

TEST(Selector, BufferSizeSetsTheRounds) {
  const auto round = [](const Shape& shape, Op op, const std::string& algorithm) {
    const Selection selection(kA2, shape, {{"HCCL_BUFFSIZE", "10"}});
    return selection.PlanOf({.op = op, .count = kGiB, .algorithm = {algorithm}}).branches.front().round_size;
  };
  constexpr Bytes kBuffer = 10 * kMiB;
  EXPECT_EQ(round({{7}}, kAllReduce, "ring"), kBuffer);
  EXPECT_EQ(round({{7}}, kAllGather, "ring"), kBuffer / 7 / 128 * 128);
  EXPECT_EQ(round({{7}}, kAllReduce, "mesh"), kBuffer * 7);
  EXPECT_EQ(round({{7}}, kReduceScatter, "mesh"), kBuffer);
  EXPECT_EQ(round({{8}}, kAllReduce, "one_shot"), kBuffer / 8);
  EXPECT_EQ(round(Servers(2, 8), kAllReduce, "pipeline"), kBuffer * 8);
}

std::vector<DataType> TypesTaken(DevType chip, Op op, ReduceOp reduction = ReduceOp::SUM) {
  const Selection selection(chip, {{4}});
  std::vector<DataType> taken;
  for (size_t index = 0; index < kDataTypes.size(); ++index) {
    const auto type = static_cast<DataType>(index);
    const std::string refusal =
        RefusalOf(selection, {.op = op, .data_type = type, .reduce_op = reduction, .count = 8});
    if (refusal.empty()) taken.push_back(type);
    EXPECT_TRUE(refusal.empty() || refusal.starts_with("EI0003")) << refusal;
  }
  return taken;
}

TEST(Selector, RefusesTheTypesAndReductionsThatHcclRefuses) {
  struct Row {
    std::vector<DevType> chips;
    std::vector<Op> ops;
    ReduceOp reduction;
    std::vector<DataType> types;
  };
  using enum ReduceOp;
  const std::vector<Op> reducing = {kAllReduce, kReduce, kReduceScatter};
  const std::vector<Op> moving = {kAllGather, kBroadcast, kScatter, kAllToAll};
  // clang-format off
  const std::vector<Row> rows = {
      {{k910}, reducing, SUM, {INT8, INT32, INT64, FP16, FP32}},
      {{k910, kA2, kA3}, reducing, PROD, {INT8, INT32, INT64, FP16, FP32}},
      {{kA2, kA3}, reducing, MAX, {INT8, INT16, INT32, INT64, FP16, FP32, BFP16}},
      {{k950}, reducing, MIN, {INT8, INT16, INT32, INT64, FP16, FP32, BFP16, UINT64, FP64}},
      {{k950}, reducing, PROD, {INT8, INT32, INT64, FP16, FP32, UINT64, FP64}},
      {{k910, kA2, kA3, k950}, reducing, EQUAL, {}},
      {{k910}, {kReduceScatterV, kAllGatherV, kAllToAllVC}, SUM, {}},
      {{kA2}, {kReduceScatterV}, SUM, {INT8, INT16, INT32, FP16, FP32, BFP16}},
      {{kA3, k950}, {kReduceScatterV}, SUM, {INT8, INT16, INT32, INT64, FP16, FP32, BFP16}},
      {{kA2, kA3}, {kReduceScatterV}, PROD, {}},
      {{k950}, {kReduceScatterV}, PROD, {INT8, INT32, INT64, FP16, FP32}},
      {{k910}, moving, SUM, {INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, FP16, FP32, FP64}},
      {{kA2, kA3}, moving, SUM, {INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, FP16, FP32, FP64, BFP16}},
      {{k950}, moving, SUM, {INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, FP16, FP32, FP64, BFP16,
                             HIF8, FP8E4M3, FP8E5M2, FP8E8M0}},
  };
  // clang-format on
  for (const auto& [chips, ops, reduction, types] : rows) {
    for (const DevType chip : chips) {
      for (const Op op : ops) {
        EXPECT_THAT(TypesTaken(chip, op, reduction), testing::UnorderedElementsAreArray(types))
            << Name(chip) << " " << Name(op) << " " << Name(reduction);
      }
    }
  }
}

TEST(Selector, RefusesBadArguments) {
  const Selection selection(kA2, {{4}});
  EXPECT_EQ(RefusalOf(selection, {.count = 0x7FFFFFFFF}), "");
  EXPECT_THAT(RefusalOf(selection, {.count = 0x800000000}), HasSubstr("above HCCL's limit"));
  EXPECT_THAT(RefusalOf(selection, {.op = kReduce, .root = 4}), HasSubstr("root 4"));
  EXPECT_THAT(RefusalOf(selection, {.op = kAllToAll, .in_place = true}), HasSubstr("in place"));
  EXPECT_THAT(RefusalOf(Selection(kA2, {{4, 2}}), {.op = kAllGatherV}), HasSubstr("equal servers"));
  EXPECT_THAT(RefusalOf(Selection(kA3, {{4, 4}}), {.op = kAllGatherV}), HasSubstr("one server"));
}

}  // namespace
}  // namespace hccl
