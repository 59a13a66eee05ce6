// Every op, algorithm and chip on real bytes. DataCheck states what each op means without running any
// algorithm.
#include <fmt/core.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <numeric>

#include "hccl_core/algorithms/catalog.h"
#include "hccl_core/types/errors.h"
#include "models/simulation.h"
#include "sim/random.h"
#include "test_job.h"
#include "tools/check/data_check.h"
#include "tools/scenario/chip_reader.h"

namespace hcclsim {
namespace {

using hccl::Call;
using hccl::Op;
using Names = std::vector<std::string>;

// Runs `call` twice, with ranks starting at random times, and returns whether HCCL takes it.
bool RunsExactly(const ClusterSpec& cluster, const hccl::Settings& settings, const Call& call,
                 sim::Random& random) {
  const auto ranks = static_cast<hccl::RankId>(cluster.ranks.size());
  Simulation simulation(cluster, settings);
  DataCheck check;
  simulation.Observe(check);
  std::vector<hccl::RankId> members(ranks);
  std::iota(members.begin(), members.end(), 0U);
  if (random.Below(4) == 0) std::ranges::rotate(members, members.begin() + random.Below(ranks));
  const CommunicatorId world = simulation.AddCommunicator("world", members);
  const auto shared = std::make_shared<const Call>(call);
  try {
    for (const Label label : {1U, 2U}) {
      for (hccl::RankId rank = 0; rank < ranks; ++rank) {
        if (random.Below(3) == 0) simulation.EnqueueCompute({rank}, Duration::Microseconds(random.Below(40)));
        simulation.Enqueue({rank, 0, label}, world, shared);
      }
    }
  } catch (const hccl::NotSupportException&) {
    return false;
  }
  const Outcome outcome = simulation.Run();
  const std::string what =
      fmt::format("{} by {} on {} ranks of {}: count {}, {} {}, root {}, in place {}, buffer {}",
                  Name(call.op), outcome.spans[1].algorithm, ranks, cluster.chip.name, call.count,
                  Name(call.data_type), Name(call.reduce_op), call.root, call.in_place, settings.buffer_size);
  for (const Failure& failure : outcome.failures) ADD_FAILURE() << what << ": " << failure.message;
  for (const Failure& failure : check.failures()) ADD_FAILURE() << what << ": " << failure.message;
  EXPECT_TRUE(check.checked_bytes() > 0 || call.op == Op::kBarrier || hccl::IsEmpty(call)) << what;
  return true;
}

Call RandomCall(Op op, const Names& algorithm, hccl::RankId ranks, sim::Random& random) {
  Call call{
      .op = op, .data_type = hccl::DataType::INT32, .root = random.Below(ranks), .algorithm = algorithm};
  // Each of these takes another way to reduce on some chip: inline, by a kernel, or by a kernel over RoCE
  // only.
  if (random.Below(3) == 0) call.data_type = hccl::DataType::FP32;
  if (op != Op::kReduceScatterV && random.Below(4) == 0) call.data_type = hccl::DataType::INT64;
  if (random.Below(4) == 0) call.reduce_op = hccl::ReduceOp::MAX;
  const bool is_vector = op == Op::kAllReduce || op == Op::kBroadcast || op == Op::kReduce;
  const uint32_t most = random.Below(4) == 0 ? ranks : is_vector ? 6000 : 500;
  const size_t counts = op == Op::kAllToAllV || op == Op::kAllToAllVC        ? size_t{ranks} * ranks
                        : op == Op::kReduceScatterV || op == Op::kAllGatherV ? ranks
                                                                             : 0;
  for (size_t i = 0; i < counts; ++i)
    call.counts.push_back(random.Below(4) == 0 ? 0 : random.Below(most + 1));
  if (counts == 0 && op != Op::kBarrier) call.count = 1 + random.Below(most);
  call.in_place = !IsAllToAll(op) && random.Below(2) == 0;
  return call;
}

hccl::Settings RandomSettings(sim::Random& random) {
  hccl::Settings settings;
  // Far below what HCCL allows, so that small calls take several rounds.
  if (random.Below(2) == 0) settings.buffer_size = 32 * hccl::kKiB;
  if (random.Below(4) == 0) settings.determinism = hccl::Determinism::kOn;
  if (random.Below(4) == 0) settings.queue_pairs = 3;
  settings.multi_qp_threshold = 512;
  settings.inter_hccs_disabled = random.Below(4) == 0;
  return settings;
}

constexpr std::array kCollectives = {Op::kAllReduce,  Op::kReduceScatter, Op::kReduceScatterV, Op::kAllGather,
                                     Op::kAllGatherV, Op::kBroadcast,     Op::kReduce,         Op::kScatter,
                                     Op::kAllToAll,   Op::kAllToAllV,     Op::kAllToAllVC,     Op::kBarrier};

class Exactness : public testing::TestWithParam<const char*> {
 protected:
  // Returns how many of the combinations ran.
  int RunAll(const std::vector<Shape>& shapes, const std::vector<Names>& algorithms) {
    int ran = 0;
    for (const Shape& shape : shapes) {
      const ClusterSpec cluster = ClusterOf(chip_, shape);
      for (const Names& algorithm : algorithms) {
        for (const Op op : kCollectives) {
          const Call call =
              RandomCall(op, algorithm, static_cast<hccl::RankId>(cluster.ranks.size()), random_);
          ran += RunsExactly(cluster, RandomSettings(random_), call, random_) ? 1 : 0;
          if (HasFailure()) return ran;
        }
      }
    }
    return ran;
  }

  ChipProfile chip_ = LoadChip(GetParam());
  sim::Random random_{static_cast<uint64_t>(GTEST_FLAG_GET(random_seed))};
};

TEST_P(Exactness, EveryFlatAlgorithm) {
  std::vector<Names> algorithms;
  for (const hccl::Algorithm& algorithm : hccl::BuiltinAlgorithms())
    algorithms.push_back({std::string(algorithm.name)});
  const std::vector<Shape> shapes = {{{3}}, {{5}},       {{3, 3}},    {{7}},
                                     {{8}}, {{4, 4, 4}}, {{8, 8, 8}}, {{3, 2, 4}}};
  EXPECT_GT(RunAll(shapes, algorithms), 700);
}

TEST_P(Exactness, TwoAndThreeLevels) {
  const std::vector<Names> algorithms = {{"mesh", "nhr"},
                                         {"mesh", "pairwise"},
                                         {"mesh", "mesh"},
                                         {"ring", "hd"},
                                         {"double_ring", "nb"},
                                         {"8p_ring", "ring"},
                                         {"nhr", "one_shot"},
                                         {"hd", "tree"},
                                         {"star", "ahc"},
                                         {"ordered_mesh", "rd"},
                                         {"double_ring", "nhr", "ring"},
                                         {"concurrent_mesh", "ring", "hd"}};
  const std::vector<Shape> shapes = {
      {{3, 3}}, {{8, 8, 8}}, {{2, 2, 2}, {2, 2, 2}}, {{4, 6, 2}}, {{2, 2}, {2, 2, 2}}};
  EXPECT_GT(RunAll(shapes, algorithms), 250);
}

TEST_P(Exactness, HcclsOwnChoice) {
  std::vector<Shape> shapes = {{{1}},
                               {{2}},
                               {{3}},
                               {{4}},
                               {{6}},
                               {{8}},
                               {{1, 1, 1}},
                               {{8, 8}},
                               {{4, 4, 4, 4, 4}},
                               {{5, 3}},
                               {{4, 4}, {4, 4}},
                               {{2, 2, 2}, {2}}};
  if (chip_.max_devices_per_server >= 16) shapes.insert(shapes.end(), {{{16}}, {{12}}, {{16, 16}}});
  EXPECT_GT(RunAll(shapes, {{}, {}}), 200);
}

// The rules turn to other algorithms only for larger calls than a quick test can fill at every shape.
TEST_P(Exactness, HcclsOwnChoiceForLargeCalls) {
  for (const Shape& shape : std::vector<Shape>{{{4}}, {{2, 2}}}) {
    for (const Op op :
         {Op::kAllReduce, Op::kReduceScatter, Op::kAllGather, Op::kBroadcast, Op::kReduce, Op::kScatter}) {
      const uint64_t count = op == Op::kAllReduce ? 8'400'001 : 1'100'003;
      const Call call{.op = op, .data_type = hccl::DataType::INT32, .root = 3, .count = count};
      EXPECT_TRUE(RunsExactly(ClusterOf(chip_, shape), {.buffer_size = 8 * hccl::kMiB}, call, random_));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Chips, Exactness, testing::Values("ideal", "910", "a2", "a3", "950"),
                         [](const auto& info) { return std::string(info.param); });

TEST(AllReduceExactness, EveryAlgorithmAtOneToSeventeenRanks) {
  const ChipProfile chip = LoadChip("ideal");
  sim::Random random(1);
  for (const hccl::Algorithm& algorithm : hccl::BuiltinAlgorithms()) {
    if (algorithm.name == "staged_mesh") continue;  // It is an all-to-all only.
    for (uint32_t ranks = 1; ranks <= 17; ++ranks) {
      const Call call{
          .data_type = hccl::DataType::INT32, .count = 1009, .algorithm = {std::string(algorithm.name)}};
      const bool fits =
          algorithm.only_size == 0 || ranks == 1 || static_cast<int>(ranks) == algorithm.only_size;
      EXPECT_EQ(RunsExactly(ClusterOf(chip, {std::vector<uint32_t>(ranks, 1)}), {}, call, random), fits)
          << algorithm.name << ranks;
    }
  }
}

}  // namespace
}  // namespace hcclsim
