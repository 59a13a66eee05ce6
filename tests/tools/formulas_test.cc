// Holds each algorithm to its cost in docs/algorithms.md.
#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <map>

#include "hccl_core/algorithms/catalog.h"
#include "hccl_core/types/errors.h"
#include "test_job.h"
#include "tools/scenario/chip_reader.h"

namespace hcclsim {
namespace {

using hccl::Op;
using enum Op;
using Names = std::vector<std::string>;

// On the ideal chip, in microseconds: two links of 1 us, at 25 GB/s.
constexpr double kAlpha = 2;
constexpr double kBeta = 1 / 25e3;
// Every way to slice a vector of one such block per rank comes out even.
constexpr uint64_t kBlockBytes = 1 << 17;
// Where the number of transfers depends on which slices happen to be adjacent.
const double kAny = std::nan("");

// Bytes are in units of the whole vector.
struct Cost {
  double steps = 0;
  double path_bytes = 0;
  double all_bytes = 0;
  double transfers = 0;
  // Strands that share a port drift apart, which can only save time.
  bool at_most = false;

  Cost operator+(const Cost& other) const {
    return {steps + other.steps, path_bytes + other.path_bytes, all_bytes + other.all_bytes,
            transfers + other.transfers, at_most || other.at_most};
  }
  Cost In(double count) const { return {steps, path_bytes, all_bytes, count, at_most}; }
  Cost AtMost() const { return {steps, path_bytes, all_bytes, transfers, true}; }
};
using Costs = std::map<Op, Cost>;

Costs Rootless(Cost gather) {
  return {{kReduceScatter, gather}, {kAllGather, gather}, {kAllReduce, gather + gather}};
}
Costs Tree(Cost spread) { return {{kBroadcast, spread}, {kReduce, spread}, {kAllReduce, spread + spread}}; }
// `changes` holds where both have an op.
Costs With(Costs costs, Costs changes) {
  changes.merge(costs);
  return changes;
}
Costs TwoPhase(Cost gather, Cost scatter) {
  return With(Rootless(gather),
              {{kScatter, scatter}, {kBroadcast, scatter + gather}, {kReduce, gather + scatter}});
}

std::map<std::string, Costs> FormulasAt(uint32_t ranks) {
  const double p = ranks;
  const double f = (p - 1) / p;
  const double pairs = p * (p - 1);
  const double k = std::ceil(std::log2(p));
  const double q = std::bit_floor(ranks);
  const double e = p - q;
  const double folds = e > 0 ? 2 : 0;
  double tree_hops = 0;
  for (uint32_t distance = 1; distance < ranks; ++distance) tree_hops += std::popcount(distance);

  const Cost ring{p - 1, f, p - 1, pairs};
  const Cost chain{p - 1, p - 1, p - 1, p - 1};
  const Cost ring_scatter{p - 1, f, (p - 1) / 2, pairs / 2};
  const Cost mesh{1, f, p - 1, pairs};
  const Cost mesh_scatter{1, f, f, p - 1};
  const Cost star{1, p - 1, p - 1, p - 1};
  const Cost doubling{k, f, p - 1, kAny};
  const Cost tree_scatter{k, f, tree_hops / p, kAny};
  const Cost binomial{k, k, p - 1, p - 1};
  // The first member's halves hold the most slices of members that sit out.
  Cost halving{std::log2(q) + folds, e > 0 ? 1 + (1 / p) : 0, e + (e / p) + q - 1,
               (2 * e) + (q * std::log2(q))};
  for (uint32_t half = std::bit_floor(ranks) / 2; half > 0; half /= 2)
    halving.path_bytes += (half + std::min<double>(e, half)) / p;
  const auto rings = [&](double count) {
    Costs costs = TwoPhase(ring.In(count * pairs), ring_scatter.In(count * pairs / 2));
    for (const Op op : {kBroadcast, kReduce}) costs[op].at_most = true;
    return costs;
  };

  std::map<std::string, Costs> all = {
      {"ring", With(TwoPhase(ring, ring_scatter), {{kBroadcast, chain}, {kReduce, chain}})},
      {"8p_ring", ranks == 8 ? rings(4) : Costs{}},
      {"double_ring", rings(2)},
      {"mesh", With(TwoPhase(mesh, mesh_scatter), {{kAllToAll, mesh}})},
      {"staged_mesh", {{kAllToAll, mesh}}},
      {"concurrent_mesh", TwoPhase(mesh.In(2 * pairs), mesh_scatter.In(2 * (p - 1)))},
      {"ordered_mesh", TwoPhase(mesh, mesh_scatter)},
      {"one_shot", With(TwoPhase(mesh, mesh_scatter), {{kAllReduce, {1, p - 1, pairs, pairs}}})},
      {"hd", With(TwoPhase(halving, tree_scatter),
                  With(Tree(binomial), {{kAllReduce,
                                         {2 * std::log2(q) + folds, (2 * (q - 1) / q) + folds, 2 * (p - 1),
                                          2 * (e + (q * std::log2(q)))}}}))},
      {"recursive_doubling",
       {{kAllReduce,
         {std::log2(q) + folds, std::log2(q) + folds, (2 * e) + (q * std::log2(q)),
          (2 * e) + (q * std::log2(q))}}}},
      {"nhr", TwoPhase(doubling, tree_scatter)},
      {"nhr_tree", Tree(binomial)},
      {"nb", With(TwoPhase(doubling, tree_scatter), {{kReduceScatter, doubling.In(pairs)}})},
      {"nb_tree", Tree(binomial)},
      {"star", With(Tree(star), {{kScatter, mesh_scatter},
                                 {kReduceScatter, star + mesh_scatter},
                                 {kAllGather, star + mesh_scatter}})},
      {"pairwise", With(TwoPhase(ring, {p - 1, f, f, p - 1}), {{kAllToAll, ring}})},
      {"pipeline", With(Rootless(ring), {{kAllToAll, ring}})},
      {"ahc", Rootless(ring)},
      {"double_binary_tree", Tree(Cost{31 + k, (31 + k) / 32, p - 1, 64 * (p - 1)}.AtMost())},
  };
  all["nhr"][kAllGather].transfers = all["nhr"][kReduceScatter].transfers = pairs;
  if (e == 0) all["nhr"][kAllReduce].transfers = 2 * p * k;
  for (const Op op : {kBroadcast, kReduce}) all["pairwise"][op].at_most = true;
  return all;
}

hccl::Call CallOf(Op op, const Names& algorithm, size_t ranks, uint64_t block_bytes) {
  const bool is_vector = op == kAllReduce || op == kBroadcast || op == kReduce;
  hccl::Call call{
      .op = op, .root = 1, .count = (is_vector ? ranks : 1) * block_bytes / 4, .algorithm = algorithm};
  if (op == kReduceScatterV || op == kAllGatherV) call.counts.assign(ranks, std::exchange(call.count, 0));
  if (op == kAllToAllV || op == kAllToAllVC) call.counts.assign(ranks * ranks, std::exchange(call.count, 0));
  return call;
}

void ExpectCost(const Shape& shape, Op op, const Names& algorithm, const Cost& cost) {
  static const ChipProfile kIdeal = LoadChip("ideal");
  TestJob job(ClusterOf(kIdeal, shape));
  SCOPED_TRACE(
      fmt::format("{} by {} on {} ranks", Name(op), testing::PrintToString(algorithm), job.ranks.size()));
  const auto n = static_cast<double>(job.ranks.size() * kBlockBytes);
  const double time = job.Everyone(CallOf(op, algorithm, job.ranks.size(), kBlockBytes)).Time();
  const double formula = (cost.steps * kAlpha) + (cost.path_bytes * n * kBeta);
  EXPECT_LE(time, formula + 1e-3);
  EXPECT_GE(time, cost.at_most ? formula / 2 : formula - 1e-3);
  EXPECT_NEAR(static_cast<double>(job.BytesMoved()), cost.all_bytes * n, 0.5);
  EXPECT_EQ(job.outcome.transfers, job.transfers.size());
  EXPECT_TRUE(std::isnan(cost.transfers) || static_cast<double>(job.transfers.size()) == cost.transfers)
      << job.transfers.size();
}

TEST(Formulas, EveryFlatAlgorithmAndOp) {
  const std::map<Op, Op> costs_as = {{kAllReduce, kAllReduce},
                                     {kReduceScatter, kReduceScatter},
                                     {kReduceScatterV, kReduceScatter},
                                     {kAllGather, kAllGather},
                                     {kAllGatherV, kAllGather},
                                     {kBroadcast, kBroadcast},
                                     {kReduce, kReduce},
                                     {kScatter, kScatter},
                                     {kAllToAll, kAllToAll},
                                     {kAllToAllV, kAllToAll},
                                     {kAllToAllVC, kAllToAll}};
  const ChipProfile chip = LoadChip("ideal");
  for (const uint32_t ranks : {2U, 3U, 5U, 6U, 7U, 8U, 12U, 16U}) {
    const std::map<std::string, Costs> formulas = FormulasAt(ranks);
    for (const hccl::Algorithm& algorithm : hccl::BuiltinAlgorithms()) {
      const std::string name(algorithm.name);
      ASSERT_TRUE(formulas.contains(name)) << name << " needs a formula";
      for (const auto& [op, plain] : costs_as) {
        if (formulas.at(name).contains(plain)) {
          ExpectCost(Servers(ranks, 1), op, {name}, formulas.at(name).at(plain));
        } else {
          EXPECT_THROW(TestJob(ClusterOf(chip, Servers(ranks, 1))).Everyone(CallOf(op, {name}, ranks, 4)),
                       hccl::NotSupportException)
              << name << " " << Name(op);
        }
      }
    }
  }
}

// Each level works on one slice of the one before, in as many teams as that one has members.
TEST(Formulas, LevelsAddUp) {
  const auto on_levels = [](const Names& names, const std::vector<uint32_t>& sizes, Op op) {
    Cost total;
    double teams = 1;
    double share = 1;
    for (const uint32_t size : sizes) teams *= size;
    for (size_t level = 0; level < names.size(); ++level) {
      const Cost cost = FormulasAt(sizes[level]).at(names[level]).at(op);
      const double count = teams / sizes[level];
      total = total + Cost{cost.steps, cost.path_bytes * share, cost.all_bytes * share * count, kAny};
      share /= sizes[level];
    }
    return total;
  };
  for (const Op op : {kAllReduce, kReduceScatter, kAllGather}) {
    // The ideal chip, like A2, cuts blocks across servers first.
    const auto cost = [&](Names names, std::vector<uint32_t> sizes) {
      if (op == kAllReduce) return on_levels(names, sizes, op);
      return on_levels({names.rbegin(), names.rend()}, {sizes.rbegin(), sizes.rend()}, op);
    };
    ExpectCost(Servers(5, 4), op, {"mesh", "nhr"}, cost({"mesh", "nhr"}, {4, 5}));
    ExpectCost(Servers(4, 3), op, {"ring", "hd"}, cost({"ring", "hd"}, {3, 4}));
    ExpectCost(Servers(3, 4, 5), op, {"double_ring", "nb", "ring"},
               cost({"double_ring", "nb", "ring"}, {4, 3, 5}));
    ExpectCost(Servers(2, 3, 4), op, {"mesh", "ring", "nhr"}, cost({"mesh", "ring", "nhr"}, {3, 2, 4}));
  }
  // Three ranks in each of five servers: a mesh step of 2/3, five ranks on a third, and the mesh again.
  ExpectCost(Servers(5, 3), kBroadcast, {"mesh", "ring"}, {6, 8.0 / 3, (2.0 / 3) + 4 + 10, 2 + 12 + 30});
  ExpectCost(Servers(5, 3), kReduce, {"mesh", "ring"}, {6, 8.0 / 3, (2.0 / 3) + 4 + 10, 2 + 12 + 30});
  ExpectCost(Servers(5, 3), kScatter, {"mesh", "ring"}, {5, 14.0 / 15, 2 + (2.0 / 3), 10 + 10});
}

TEST(Formulas, AlgorithmsThatKnowTheServers) {
  const Shape shape = Servers(5, 3);
  // Each of five steps waits for the two slices that share the port to the server's switch.
  const Cost pipeline{5, 10.0 / 15, 14, 15 * 14};
  ExpectCost(shape, kAllGather, {"pipeline"}, pipeline);
  ExpectCost(shape, kAllReduce, {"pipeline"}, pipeline + pipeline);
  ExpectCost(shape, kAllReduce, {"ahc"}, {2 * (2 + 4), 2 * 14.0 / 15, 2 * 14, kAny});
  ExpectCost(shape, kAllToAll, {"mesh", "pairwise"}, {1 + 4, (2.0 / 3) + (4.0 / 5), 10 + 12, kAny});
  ExpectCost({{6}}, kAllGather, {"concurrent_mesh"}, {1, 5.0 / 12, 5, 60});
}

void ExpectTimeToGrow(const ChipProfile& chip) {
  const ClusterSpec cluster = ClusterOf(chip, Servers(2, 4));
  for (const auto& [name, costs] : FormulasAt(8)) {
    for (const auto& [op, cost] : costs) {
      double last = 0;
      // Multiples of SDMA's 16 KiB, up to a staging round and past it.
      for (const uint64_t kib : {16U, 32U, 112U, 128U, 144U, 272U}) {
        TestJob job(cluster, {.buffer_size = hccl::kMiB});
        const double time = job.Everyone(CallOf(op, {name}, 8, kib * hccl::kKiB)).Time();
        EXPECT_GE(time, last * (1 - 1e-12))
            << Name(op) << " by " << name << " on " << chip.name << " at " << kib << " KiB a rank";
        last = time;
      }
    }
  }
}

TEST(Formulas, OnAFixedAlgorithmTimeGrowsWithSize) {
  for (const char* name : {"ideal", "910", "a2", "a3", "950"}) ExpectTimeToGrow(LoadChip(name));
}

}  // namespace
}  // namespace hcclsim
