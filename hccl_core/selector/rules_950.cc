#include "hccl_core/selector/quantities.h"
#include "hccl_core/selector/rule.h"

namespace hccl::rules {

// clang-format off
namespace {

Table OnVectorCores() {
  Table table = {
      {kAllReduce, {!kStrict, kRanks <= 8, kModules == 1, kSize < 128 * kKiB}, {"one_shot"}},
      {kAllReduce, {!kStrict, kRanks > 8, kModules == 1, kSize < 512 * kKiB}, {"one_shot"}},
      {kAllReduce, {!kStrict, kSizePerRank < 8 * kMiB, kSizeInBuffers <= 16}, {"ordered_mesh"}},
      {kBroadcast | kReduce, {kSizePerRank < 8 * kMiB, kSizeInBuffers <= 16}, {"ordered_mesh"}},
      {kReduceScatter | kAllGather | kScatter, {!kStrict, kSize < 8 * kMiB, kTotalInBuffers <= 16}, {"ordered_mesh"}},
      {kAllToAll, {kSize < 8 * kMiB, kTotalInBuffers <= 16}, {"mesh"}},
      {kAllToAllV, {kRanks <= 256}, {"mesh"}},
  };
  for (Rule& rule : table) {
    rule.conditions.insert(rule.conditions.begin(), {kAivWithInt64, kSuperpods == 1, kRanks <= 512});
    rule.mode = Mode::kOnAiv;
  }
  return table;
}

}  // namespace

// From the *_auto_selector.cc files of cann/hccl 9.2.0. Their plain mesh reduction collects and then adds, as
// ordered_mesh does; their chunked one is the mesh taking turns.
ChipRules RulesFor950() {
  using enum Mode;
  constexpr Ops kEqualBlocks = kAllReduce | kReduceScatter | kAllGather | kBroadcast | kReduce | kScatter;
  return {
      .call = StrictOrder() + OnVectorCores() + Table{
          {kAnyAllToAll | kAllGatherV, {}, {"mesh"}},
          {kReduceScatterV, {}, {"ordered_mesh"}},

          {kAllReduce, {kModules == 1, kSize <= 8 * kMiB}, {"one_shot"}},
          {kAllReduce, {kModules == 1, kInline, kSizePerRankPair > 4 * kMiB}, {"mesh"}},
          {kAllGather | kReduceScatter, {kModules == 1, kInline, kRanks == 2, kSize >= 4 * kMiB}, {"concurrent_mesh"}, kPlain,
           "HCCL gives the direct link a quarter of the data, not half"},
          {kAllGather, {kModules == 1, kSizeTimesRanks > kGiB}, {"concurrent_mesh"}},
          {kReduceScatter, {kModules == 1, kInline, kSizePerRankPair > 256 * kKiB}, {"mesh"}},
          {kReduceScatter, {kModules == 1, kInline, kSizeTimesRanks > 1536 * kMiB}, {"mesh"}},
          {kReduce, {kModules == 1, kSize < 8 * kMiB}, {"star"}, kPlain, "HCCL's root collects from all peers at once"},
          {kAllReduce | kReduceScatter | kReduce, {kModules == 1}, {"ordered_mesh"}},
          {kEqualBlocks, {kModules == 1}, {"mesh"}},

          {kEqualBlocks, {!kInline}, {"nhr"}, kPlain, "HCCL gathers the operands by NHR and reduces them at the end"},
          {kEqualBlocks, {kCommonModuleSize == 1}, {"nhr"}},
          {kEqualBlocks, {kAskedNhr}, {"nhr"}, kPlain, "HCCL takes the value, but its AI CPU selector does not read it"},
          {kBroadcast | kReduce | kScatter, {kSuperpods > 1, !kEqualModules}, {"nhr"}},
          {kBroadcast | kReduce | kScatter, {kSuperpods > 1, !kEqualSuperpods}, {"nhr"}},
          {kEqualBlocks, {kSuperpods > 1}, {"concurrent_mesh", "nhr", "nhr"}},

          {kAllGather, {kRanks >= 1024, kSizeTimesRanks >= kGiB}, {"mesh", "nhr"}, kParallel},
          {kReduceScatter, {kRanks >= 256, kSizeTimesRanks >= kGiB}, {"ordered_mesh", "nhr"}, kParallel},
          {kAllReduce, {kSize <= 32 * kMiB}, {"nhr"}},
          {kAllGather, {kSize <= kMiB}, {"nhr"}},
          {kReduceScatter, {kSize <= 4 * kMiB}, {"nhr"}},
          {kAllReduce, {kSize > 4 * kGiB}, {"concurrent_mesh", "nhr"}},
          {kAllGather | kReduceScatter, {kSizeTimesRanks > 4 * kGiB}, {"concurrent_mesh", "nhr"}},
          {kAllReduce | kReduceScatter | kReduce, {}, {"ordered_mesh", "nhr"}, kParallel},
          {kEqualBlocks, {}, {"mesh", "nhr"}, kParallel},
      },
      .has_small_forms = false,
  };
}
// clang-format on

}  // namespace hccl::rules
