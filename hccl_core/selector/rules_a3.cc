#include "hccl_core/algorithms/algorithm.h"
#include "hccl_core/selector/quantities.h"
#include "hccl_core/selector/rule.h"

namespace hccl::rules {

// clang-format off
namespace {

Table OnVectorCores() {
  using enum Mode;
  constexpr Ops kBlocks = kReduceScatter | kAllGather;
  Table table = {
      {kAllReduce, {kDeterministic, kRanks <= 8, kSize <= 512 * kKiB}, {"ordered_mesh"}},
      {kAllReduce, {kDeterministic, kRanks > 8, kSize < 8 * kMiB}, {"ordered_mesh"}},
      {kReduceScatter, {kDeterministic, kSizeTimesRanks < 8 * kMiB}, {"ordered_mesh"}},

      {kAllReduce, {kServers == 1, !kDeterministic, kSize <= 64 * kKiB}, {"one_shot"}},
      {kAllReduce, {kServers == 1, !kDeterministic, kSizePerRank <= kMiB}, {"mesh"}},
      {kAllGather, {kServers == 1, kSize <= 512 * kKiB}, {"mesh"}},
      {kReduceScatter, {kServers == 1, !kDeterministic, kSize <= kMiB}, {"mesh"}},
      {kBroadcast, {kServers == 1, kBuffer >= 16 * kMiB, kSize <= 190 * kKiB}, {"star"}},
      {kBroadcast, {kServers == 1, kBuffer >= 16 * kMiB, kSize <= 4 * kGiB}, {"mesh"}},
      {kAllToAll, {kServers == 1, kBuffer >= 8 * kMiB, kSize <= 512 * kKiB}, {"mesh"}},
      {kAllToAll, {kServers == 1, kBuffer >= 8 * kMiB}, {"mesh"}, kOnAiv,
       "HCCL keeps only all_to_all_v on the vector cores at this size, and only that has been measured"},

      {kAllReduce, {kServers > 1, !kDeterministic, kRanks <= 8, kSize <= 512 * kKiB}, {"mesh"}},
      {kAllReduce, {kServers > 1, !kDeterministic, kRanks > 8, kSize < 8 * kMiB}, {"mesh"}},
      {kBlocks, {kServers > 1, !kDeterministic, kRanks <= 6, kSize <= kMiB}, {"mesh"}},
      {kBlocks, {kServers > 1, !kDeterministic, kRanks <= 16, kSize <= 512 * kKiB}, {"mesh"}},
      {kAllGather, {kServers > 1, kSize <= 32 * kKiB}, {"mesh"}},
      {kReduceScatter, {kServers > 1, !kDeterministic, kSize <= 128 * kKiB}, {"mesh"}},
      {kBroadcast, {kServers > 1, kBuffer >= 16 * kMiB, kRanks <= 8, kSize <= 512 * kKiB}, {"mesh"}},
      {kBroadcast, {kServers > 1, kBuffer >= 16 * kMiB, kRanks > 8, kSize <= kMiB}, {"mesh"}},
      {kAllToAll, {kServers > 1, kBuffer >= 8 * kMiB}, {"mesh"}},
      {kAllToAllV, {kBuffer >= 8 * kMiB}, {"mesh"}},
  };
  for (Rule& rule : table) {
    rule.conditions.insert(rule.conditions.begin(), {kAiv, !kUsesRoce});
    const bool takes_any_servers = rule.ops.Contains(Op::kBroadcast) || rule.ops.Contains(Op::kAllToAll) || rule.ops.Contains(Op::kAllToAllV);
    if (!takes_any_servers) rule.conditions.emplace_back(kEqualModules);
    rule.mode = kOnAiv;
  }
  return table;
}

}  // namespace

ChipRules RulesForA3() {
  using enum Mode;
  return {
      .call = StrictOrder() + OnVectorCores() + Table{
          {kAnyAllToAll, {kOnHost, kAskedPairwise}, {"pairwise"}},
          {kAnyAllToAll, {kTwoLoneServers, kEqualModules, kBuffer >= 80 * kMiB}, {"pipeline"}},
          {kAnyAllToAll, {kOnHost, kUsesRoce}, {"mesh"}, kPlain, "on the host, HCCL turns to its flat or its staged executor"},
          {kAnyAllToAll, {}, {"mesh"}},
          {kReduceScatterV | kAllGatherV, {}, {kLevel0}},

          {kEvenRootless, {!kEqualModules}, {"ring"}, kPlain, "HCCL has an executor of its own for unequal servers"},
          {kSliced, {!kEqualModules}, {"ring"}},
          {kAllReduce, {!kEqualSuperpods, kAhcSlices > kMostAhcSlices}, {kLevel0, "nhr"}, kPlain, "HCCL runs AHC with any number of slices"},
          {kEvenRootless, {!kEqualSuperpods}, {kLevel0, "ahc"}},
          {kSliced, {!kEqualSuperpods}, {"ring"}},

          {kAllReduce, {kSuperpods > 1, kSize <= 256 * kKiB}, {"nhr", "nhr"}, kPlain, "HCCL's two levels are superpod and cluster"},
          {kAllReduce | kBroadcast, {kServers > 1, kSuperpods == 1, !kUsesRoce, kModuleSize > 2, kSizePerModuleRank <= kMiB}, {"nhr"}},
          {kAllReduce | kBroadcast, {kUsesRoce, !kTwoLoneServers, kSizePerModuleRank <= 16 * kKiB}, {"nhr"}},
          {kAllReduce, {kServers == 1, kModuleSize > 2, kInline, kSizePerRank <= 512 * kKiB, kBufferOverSize >= 4}, {"hd"}},
          {kBroadcast, {kServers == 1, kModuleSize > 2, kSizePerRank <= 512 * kKiB}, {"hd"}, kPlain, kSmallExecutor},

          {kAllGather, {kUsesRoce, !kTwoLoneServers, kSize <= 16 * kKiB}, {"hd"}},
          {kAllGather, {kServers == 1, kModuleSize > 2, kSize <= 512 * kKiB}, {"hd"}, kPlain, kSmallExecutor},
          {kAllGather, {kServers > 1, !kUsesRoce, kWholeQuads, kSizeTimesModules <= kMiB}, {"hd"}, kPlain, kSmallExecutor},
          {kAllGather, {kServers > 1, !kUsesRoce, kModuleSize > 2, kSizeTimesModules <= 512 * kKiB}, {"hd"}, kPlain, kSmallExecutor},
          {kAllGather, {kSuperpods > 1, kSize <= 256 * kKiB}, {"nhr", "nhr"}, kPlain, "HCCL's two levels are superpod and cluster"},

          {kReduceScatter, {kServers > 1, !kUsesRoce, kModuleSize > 2, !kRanksPowerOfTwo, kSize <= 256 * kKiB}, {"hd"}},
          {kReduceScatter, {kServers == 1, kModuleSize > 2, kSize <= kMiB}, {"hd"}, kPlain, kSmallExecutor},
          {kReduceScatter, {kServers > 1, !kUsesRoce, kModuleSize > 2, kRanksPowerOfTwo, kSizeTimesModules <= 2 * kMiB},
           {"hd"}, kPlain, kSmallExecutor},

          {kEvenRootless, {kAskedAhc}, {kLevel0, "ahc"}},
          {kReduceScatter | kAllGather, {kSuperpods > 1, kSizeTimesRanks > 608 * kMiB, kBufferPerRank >= 8 * kMiB},
           {kLevel0, kLevel1, kLevel2}, kPlain, "HCCL overlaps the level across superpods with the two below"},
          {kSliced, {}, {kLevel0, kLevel1, kLevel2}},
      },
      .level0 = {
          {kSliced, {kWholePackages, kModuleSize >= 4}, {"double_ring"}},
          {kSliced, {}, {"ring"}},
      },
      .level1 = Table{
          {kReduce, {}, {"ring"}},
          {kRootless, {kAskedHd}, {"nhr"}},
          {kRootless, {kAskedPipeline}, {"nhr"}},
          {kScatter, {kAskedRing}, {"ring"}},
          {kScatter, {kAskedHd}, {"ring"}},
          {kScatter, {kAskedPipeline}, {"ring"}},
      } + AskedLevel1() + Table{
          {kBroadcast, {}, {"nhr"}},
          {kSliced, {kModules >= 8}, {"nhr"}},
          {kSliced, {kModulesPowerOfTwo}, {"nhr"}},
          {kSliced, {}, {"ring"}},
      },
      .level2 = {
          {kSliced, {kAskedRingOnTop}, {"ring"}},
          {kSliced, {kAskedHdOnTop}, {"hd"}},
          {kSliced, {kAskedNbOnTop}, {"nb"}},
          {kSliced, {}, {"nhr"}},
      },
  };
}
// clang-format on

}  // namespace hccl::rules
