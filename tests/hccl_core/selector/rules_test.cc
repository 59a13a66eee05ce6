// The expected choices are those of HCCL's own selectors, under the twin's names for its executors.
#include <gmock/gmock.h>

#include "selector/selection.h"

namespace hccl {
namespace {

using enum Op;

// `below` runs up to `last` bytes, and `above` from the next element on.
struct Threshold {
  Shape shape;
  Op op;
  Bytes last;
  std::string below;
  std::string above;
  DataType type = DataType::FP32;
};

void ExpectThresholds(DevType chip, const Variables& variables, const std::vector<Threshold>& rows) {
  for (size_t row = 0; row < rows.size(); ++row) {
    const auto& [shape, op, last, below, above, type] = rows[row];
    const Selection selection(chip, shape, variables);
    EXPECT_EQ(selection.NameOf(op, last, type), below) << "row " << row;
    EXPECT_EQ(selection.NameOf(op, last + SizeOf(type), type), above) << "row " << row;
  }
}

struct Pick {
  Shape shape;
  Op op;
  std::string name;
  DataType type = DataType::FP32;
};

// At 64 MiB, above all rules for small messages.
void ExpectPicks(DevType chip, const Variables& variables, const std::vector<Pick>& rows) {
  for (size_t row = 0; row < rows.size(); ++row) {
    const auto& [shape, op, name, type] = rows[row];
    EXPECT_EQ(Selection(chip, shape, variables).NameOf(op, 64 * kMiB, type), name)
        << "row " << row << (variables.empty() ? "" : " with " + variables.front().value);
  }
}

Variables Algo(const std::string& value) { return {{"HCCL_ALGO", value}}; }
Variables Level1(const std::string& name) { return Algo("level0:NA;level1:" + name); }
Variables Aiv() { return {{"HCCL_OP_EXPANSION_MODE", "AIV"}}; }

// clang-format off
TEST(SelectionRules, Chip910) {
  ExpectThresholds(k910, {}, {
      {{{8}}, kAllReduce, kMiB, "recursive_doubling", "8p_ring"},
      {{{4}}, kAllReduce, kMiB, "hd", "mesh", DataType::FP16},
      {{{8}}, kReduceScatter, 256 * kKiB, "hd", "8p_ring"}});
  ExpectPicks(k910, {}, {
      {{{6}}, kAllReduce, "ring"}, {{{8, 4}}, kAllGather, "ring"}, {Servers(3, 6), kAllReduce, "ring"},
      {Servers(2, 8), kAllReduce, "8p_ring+hd"}, {Servers(3, 4), kAllReduce, "mesh+ring"},
      {Servers(4, 2), kReduce, "ring+hd"}, {Servers(7, 8), kAllReduce, "8p_ring+ring"},
      {Servers(9, 8), kAllReduce, "8p_ring+hd"}, {Servers(3, 8), kBroadcast, "8p_ring+hd"},
      {Servers(4, 8), kScatter, "8p_ring+ring"}, {Servers(2, 8), kAllToAll, "mesh+pairwise"}});
  ExpectPicks(k910, Level1("pipeline"), {{Servers(3, 8), kReduce, "8p_ring+ring"}, {Servers(2, 8), kAllReduce, "8p_ring+hd"}});
}

TEST(SelectionRules, A2) {
  ExpectThresholds(kA2, {}, {
      {{{8}}, kAllReduce, 256 * kKiB, "star", "mesh"},
      {{{8}}, kAllToAll, 25 * kMiB, "staged_mesh", "mesh"},
      {Servers(2, 8), kAllReduce, (16 * kMiB) - 4, "mesh+ring", "pipeline"},
      {{{16}}, kAllReduce, (16 * kMiB) - 4, "mesh+ring", "pipeline"},
      {Servers(4, 8), kAllReduce, 8 * (256 * kKiB), "mesh+nhr_tree", "mesh+nhr"},
      {Servers(3, 8), kAllGather, (32 * kKiB) - 4, "mesh+ring", "pipeline"},
      {Servers(4, 8), kReduceScatter, (32 * kKiB) - 4, "mesh+nhr", "pipeline"}});
  ExpectPicks(kA2, {}, {
      {{{8, 4}}, kAllReduce, "ring"}, {Servers(4, 8), kAllReduce, "mesh+nhr", DataType::INT64},
      {Servers(3, 1), kAllReduce, "ring"}, {Servers(4, 1), kAllReduce, "nhr"},
      // The pipeline's graph has 43 tasks for each module, and 5 more.
      {Servers(1523, 8), kAllGather, "pipeline"}, {Servers(1524, 8), kAllGather, "mesh+nhr"},
      {Servers(3, 8), kBroadcast, "mesh+hd"}, {Servers(3, 8), kReduce, "mesh+ring"}, {Servers(4, 8), kReduce, "mesh+hd"},
      {Servers(4, 8), kScatter, "mesh+ring"}, {{{8}}, kAllToAll, "mesh"}, {Servers(2, 8), kAllToAllV, "pipeline"},
      {Servers(4, 1), kAllToAll, "pairwise"}, {{{8, 4}}, kAllToAll, "pairwise"}});
  ExpectPicks(kA2, {{"HCCL_BUFFSIZE", "80"}}, {{Servers(2, 8), kAllToAll, "pipeline"}});
  ExpectPicks(kA2, {{"HCCL_BUFFSIZE", "79"}}, {{Servers(2, 8), kAllToAll, "mesh+pairwise"}});
}

TEST(SelectionRules, A2WithHcclAlgo) {
  const Shape four = Servers(4, 8);
  ExpectPicks(kA2, Level1("ring"), {{four, kAllReduce, "mesh+ring"}, {four, kBroadcast, "mesh+hd"}, {four, kReduce, "mesh+ring"}});
  ExpectPicks(kA2, Level1("H-D_R"), {{four, kAllGather, "mesh+hd"}, {four, kScatter, "mesh+ring"}, {four, kAllToAll, "pipeline"}});
  ExpectPicks(kA2, Level1("NHR"), {{four, kBroadcast, "mesh+nhr"}, {Servers(3, 8), kReduce, "mesh+hd"}, {four, kAllToAll, "mesh+pairwise"}});
  ExpectPicks(kA2, Level1("AHC"), {{four, kAllReduce, "mesh+ahc"}, {four, kAllGatherV, "pipeline"}});
  ExpectPicks(kA2, Level1("pipeline"), {{Servers(3, 8), kReduce, "mesh+hd"}, {Servers(761, 8), kAllReduce, "pipeline"},
                                        {Servers(762, 8), kAllReduce, "mesh+hd"}});
  ExpectPicks(kA2, Level1("pairwise"), {{four, kAllToAll, "pairwise"}, {four, kAllReduce, "pipeline"}, {{{8}}, kAllToAllV, "mesh"}});
  ExpectPicks(kA2, Algo("level0:fullmesh;level1:pairwise"), {{four, kAllToAll, "mesh+pairwise"}});
  ExpectPicks(kA2, Algo("allreduce=level0:NA;level1:NB/allgather=level0:NA;level1:ring"), {
      {four, kAllReduce, "mesh+nb"}, {four, kAllGatherV, "mesh+ring"}, {four, kReduceScatter, "pipeline"}});
  ExpectThresholds(kA2, Level1("NB"), {{four, kAllReduce, 8 * (128 * kKiB), "mesh+nb_tree", "mesh+nb"}});
  ExpectThresholds(kA2, Level1("NHR"), {{four, kBroadcast, 8 * (2 * kMiB), "mesh+nhr_tree", "mesh+nhr"}});
  ExpectThresholds(kA2, Level1("pairwise"), {{{{8}}, kAllToAll, 25 * kMiB, "pairwise", "mesh"}});
}

TEST(SelectionRules, Deterministic) {
  const Variables on = {{"HCCL_DETERMINISTIC", "true"}};
  ExpectThresholds(kA2, on, {
      {{{8}}, kAllReduce, 128 * kKiB, "recursive_doubling", "mesh"},
      {{{6}}, kAllReduce, 128 * kKiB, "star", "one_shot"}});
  ExpectPicks(kA2, on, {{Servers(2, 8), kAllReduce, "mesh+ring"}, {Servers(2, 8), kAllGather, "pipeline"}});
  ExpectPicks(kA3, {{"HCCL_DETERMINISTIC", "strict"}}, {{{{3}}, kAllReduce, "ordered_mesh"}, {{{2}}, kAllReduce, "ring"}});
}

TEST(SelectionRules, A2OnVectorCores) {
  ExpectThresholds(kA2, Aiv(), {
      {{{8}}, kAllReduce, 64 * kKiB, "aiv one_shot", "aiv mesh"},
      {{{8}}, kAllGather, 256 * kMiB, "aiv mesh", "mesh"},
      {{{8}}, kBroadcast, 190 * kKiB, "aiv star", "aiv mesh"},
      {{{8}}, kBroadcast, 4 * kGiB, "aiv mesh", "mesh"},
      {Servers(2, 8), kAllReduce, 8 * (190 * kKiB), "aiv mesh+recursive_doubling", "aiv mesh+ring"},
      {Servers(2, 8), kAllReduce, 16 * kMiB, "aiv mesh+ring", "pipeline"},
      {Servers(4, 8), kAllGather, 256 * kKiB, "aiv mesh+nhr", "pipeline"},
      {Servers(3, 8), kReduceScatter, 128 * kKiB, "aiv mesh+ring", "pipeline"},
      {Servers(8, 8), kAllToAll, 190 * kKiB, "aiv mesh+pairwise", "pipeline"}});
  ExpectPicks(kA2, Aiv(), {{{{8}}, kAllReduce, "mesh", DataType::INT64}, {{{8}}, kAllGather, "aiv mesh", DataType::INT64}});
  ExpectThresholds(kA2, {Aiv()[0], {"HCCL_DETERMINISTIC", "true"}}, {
      {{{8}}, kAllReduce, 8 * kMiB, "aiv ordered_mesh", "mesh"}, {{{8}}, kReduceScatter, kMiB, "aiv ordered_mesh", "mesh"}});
  EXPECT_EQ(Selection(kA2, {{8}}, {Aiv()[0], {"HCCL_BUFFSIZE", "7"}}).NameOf(kAllToAll, kKiB), "staged_mesh");
  EXPECT_EQ(Selection(kA2, Servers(2, 8), {Aiv()[0], Level1("NB")[0]}).NameOf(kAllGather, kKiB), "aiv mesh+nb");
}

TEST(SelectionRules, A3) {
  const Shape two = Servers(2, 16);
  const Shape pods = Servers(2, 16, 2);
  ExpectThresholds(kA3, {}, {
      {{{16}}, kAllReduce, 16 * (512 * kKiB), "hd", "double_ring"},
      {{{16}}, kBroadcast, 16 * (512 * kKiB), "hd", "double_ring"},
      {{{16}}, kAllGather, 512 * kKiB, "hd", "double_ring"},
      {{{16}}, kReduceScatter, kMiB, "hd", "double_ring"},
      {two, kAllReduce, 256 * kKiB, "nhr_tree", "nhr"},
      {two, kAllReduce, 16 * kMiB, "nhr", "double_ring+nhr"},
      {two, kAllGather, 512 * kKiB, "hd", "double_ring+nhr"},
      {Servers(2, 6), kAllGather, 256 * kKiB, "hd", "double_ring+nhr"},
      {two, kReduceScatter, kMiB, "hd", "double_ring+nhr"},
      {Servers(3, 16), kReduceScatter, 256 * kKiB, "hd", "double_ring+ring"},
      {pods, kAllReduce, 256 * kKiB, "nhr+nhr_tree", "double_ring+nhr+nhr_tree"},
      {pods, kBroadcast, 16 * (16 * kKiB), "nhr_tree", "double_ring+nhr+nhr_tree"},
      {pods, kAllGather, 16 * kKiB, "hd", "nhr+nhr"},
      {pods, kAllGather, 256 * kKiB, "nhr+nhr", "double_ring+nhr+nhr"}});
  ExpectThresholds(kA3, {{"HCCL_BUFFSIZE", "4"}}, {{{{16}}, kAllReduce, kMiB, "hd", "double_ring"}});
  ExpectThresholds(kA3, {{"HCCL_INTER_HCCS_DISABLE", "TRUE"}}, {
      {two, kAllReduce, 16 * (16 * kKiB), "nhr_tree", "double_ring+nhr_tree"}, {two, kAllGather, 16 * kKiB, "hd", "double_ring+nhr"}});
  const Shape uneven = {{4, 4}, {4, 4, 4}};
  ExpectPicks(kA3, {}, {
      {{{2}}, kAllReduce, "ring"}, {{{5}}, kAllReduce, "ring"}, {two, kReduce, "double_ring+ring"},
      {Servers(3, 16), kBroadcast, "double_ring+nhr"}, {two, kScatter, "double_ring+nhr"},
      {uneven, kAllReduce, "double_ring+ahc"}, {uneven, kBroadcast, "ring"}, {{{16, 8}}, kAllReduce, "ring"},
      {pods, kAllToAll, "mesh"}, {Servers(1, 16, 2), kAllToAll, "pipeline"}});
  ExpectPicks(kA3, Level1("H-D_R"), {{Servers(3, 16), kAllReduce, "double_ring+nhr"}, {two, kScatter, "double_ring+ring"}});
  ExpectPicks(kA3, Level1("pipeline"), {{Servers(3, 16), kAllGather, "double_ring+nhr"}});
  ExpectPicks(kA3, Level1("AHC"), {{pods, kAllGather, "double_ring+ahc"}});
  ExpectPicks(kA3, Level1("pairwise"), {{two, kAllToAll, "mesh"}});
  ExpectPicks(kA3, {Level1("pairwise")[0], {"HCCL_OP_EXPANSION_MODE", "HOST"}}, {{pods, kAllToAll, "pairwise"}});
  ExpectPicks(kA3, Algo("level0:NA;level1:ring;level2:H-D_R"), {{pods, kAllReduce, "double_ring+ring+hd"}, {pods, kScatter, "double_ring+ring+hd"}});
}

TEST(SelectionRules, A3OnVectorCores) {
  ExpectThresholds(kA3, Aiv(), {
      {{{16}}, kAllReduce, 16 * kMiB, "aiv mesh", "double_ring"},
      {Servers(2, 4), kAllReduce, 512 * kKiB, "aiv mesh", "nhr"},
      {Servers(2, 16), kAllReduce, (8 * kMiB) - 4, "aiv mesh", "nhr"},
      {Servers(3, 2), kAllGather, kMiB, "aiv mesh", "ring+ring"},
      {Servers(2, 8), kReduceScatter, 512 * kKiB, "aiv mesh", "hd"},
      {Servers(2, 16), kAllGather, 32 * kKiB, "aiv mesh", "hd"},
      {Servers(2, 16), kReduceScatter, 128 * kKiB, "aiv mesh", "hd"},
      {{{16, 8}}, kBroadcast, kMiB, "aiv mesh", "ring"}});
  EXPECT_THAT(Selection(kA3, {{16}}, Aiv()).PlanOf(kAllToAll, 512 * kKiB).reason, testing::Not(testing::HasSubstr("our own")));
  EXPECT_THAT(Selection(kA3, {{16}}, Aiv()).PlanOf(kAllToAll, (512 * kKiB) + 4).reason, testing::HasSubstr("our own"));
  ExpectPicks(kA3, Aiv(), {{{{16, 8}}, kAllToAll, "aiv mesh"}, {Servers(2, 16, 2), kAllToAll, "mesh"}});
}

TEST(SelectionRules, Chip950) {
  const Shape two = Servers(2, 8);
  ExpectThresholds(k950, {}, {
      {{{8}}, kAllReduce, 8 * kMiB, "one_shot", "ordered_mesh"},
      {{{8}}, kAllReduce, 256 * kMiB, "ordered_mesh", "mesh"},
      {{{8}}, kAllGather, 128 * kMiB, "mesh", "concurrent_mesh"},
      {{{2}}, kAllGather, (4 * kMiB) - 4, "mesh", "concurrent_mesh"},
      {{{8}}, kReduceScatter, 16 * kMiB, "ordered_mesh", "mesh"},
      {{{8}}, kReduce, (8 * kMiB) - 4, "star", "ordered_mesh"},
      {two, kAllReduce, 32 * kMiB, "nhr", "parallel ordered_mesh+nhr"},
      {two, kAllReduce, 4 * kGiB, "parallel ordered_mesh+nhr", "concurrent_mesh+nhr"},
      {two, kAllGather, kMiB, "nhr", "parallel mesh+nhr"},
      {two, kAllGather, 256 * kMiB, "parallel mesh+nhr", "concurrent_mesh+nhr"},
      {Servers(128, 8), kAllGather, kMiB - 4, "nhr", "parallel mesh+nhr"},
      {two, kReduceScatter, 4 * kMiB, "nhr", "parallel ordered_mesh+nhr"},
      {Servers(32, 8), kReduceScatter, (4 * kMiB) - 4, "nhr", "parallel ordered_mesh+nhr"}});
  ExpectPicks(k950, {}, {
      {two, kAllReduce, "nhr", DataType::FP64}, {Servers(4, 1), kScatter, "nhr"}, {{{8, 3}}, kAllGather, "nhr"},
      {{{8, 4}}, kBroadcast, "parallel mesh+nhr"}, {Servers(2, 8, 2), kAllReduce, "concurrent_mesh+nhr+nhr"},
      {{{8, 4}, {8, 4}}, kBroadcast, "nhr"}, {two, kAllToAll, "mesh"}, {two, kAllGatherV, "mesh"}});
  ExpectThresholds(k950, Aiv(), {
      {{{8}}, kAllReduce, (128 * kKiB) - 8, "aiv one_shot", "aiv ordered_mesh", DataType::INT64},
      {{{8}}, kAllReduce, (64 * kMiB) - 4, "aiv ordered_mesh", "ordered_mesh"},
      {two, kAllToAll, (8 * kMiB) - 4, "aiv mesh", "mesh"}});
  EXPECT_EQ(Selection(k950, {{8}}, Aiv()).NameOf(kAllReduce, kKiB, DataType::FP64), "one_shot");
  EXPECT_EQ(Selection(k950, {{2}}, {Aiv()[0], {"HCCL_DETERMINISTIC", "strict"}}).NameOf(kAllReduce, kKiB), "one_shot");
}
// clang-format on

TEST(SelectionRules, Chip950SharesOutParallelRunsInEighths) {
  const auto eighths = [](Op op) {
    std::vector<Bytes> shares;
    for (const size_t servers : {2U, 4U, 8U})
      shares.push_back(Selection(k950, Servers(servers, 8)).PlanOf(op, 8 * kMiB).branches.front().end_eighth);
    return shares;
  };
  EXPECT_THAT(eighths(kAllGather), testing::ElementsAre(1, 2, 4));
  EXPECT_THAT(eighths(kReduceScatter), testing::ElementsAre(3, 3, 4));
  EXPECT_THAT(eighths(kBroadcast), testing::ElementsAre(3, 3, 4));
  EXPECT_THAT(eighths(kScatter), testing::ElementsAre(4, 4, 4));
}

}  // namespace
}  // namespace hccl
