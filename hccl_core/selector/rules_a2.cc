#include "hccl_core/selector/quantities.h"
#include "hccl_core/selector/rule.h"

namespace hccl::rules {

// clang-format off
namespace {

constexpr std::string_view kAivInside = "HCCL keeps the vector cores to the stages inside a module";

Table OnVectorCores() {
  using enum Mode;
  return {
      {kAllReduce, {kAiv, kModules == 1, kDeterministic, kSize <= 8 * kMiB}, {"ordered_mesh"}, kOnAiv},
      {kReduceScatter, {kAiv, kModules == 1, kDeterministic, kSizeTimesRanks <= 8 * kMiB}, {"ordered_mesh"}, kOnAiv},
      {kAllReduce, {kAiv, kModules == 1, !kDeterministic, kBuffer >= 16 * kMiB, kSize <= 64 * kKiB}, {"one_shot"}, kOnAiv},
      {kAllReduce, {kAiv, kModules == 1, !kDeterministic, kBuffer >= 16 * kMiB}, {"mesh"}, kOnAiv},
      {kReduceScatter | kAllGather, {kAiv, kModules == 1, !kDeterministic, kSize <= 256 * kMiB}, {"mesh"}, kOnAiv},
      {kBroadcast, {kAiv, kModules == 1, kBuffer >= 16 * kMiB, kSize <= 190 * kKiB}, {"star"}, kOnAiv},
      {kBroadcast, {kAiv, kModules == 1, kBuffer >= 16 * kMiB, kSize <= 4 * kGiB}, {"mesh"}, kOnAiv},
      {kAnyAllToAll, {kAiv, kModules == 1, kBuffer >= 8 * kMiB}, {"mesh"}, kOnAiv},

      {kAllReduce, {kAiv, kModules > 1, kEqualModules, !kDeterministic, kBuffer >= 16 * kMiB, kModulesPowerOfTwo, kSizePerModuleRank <= 190 * kKiB},
       {"mesh", "recursive_doubling"}, kOnAiv, kAivInside},
      {kAllReduce, {kAiv, kModules > 1, kEqualModules, !kDeterministic, kBuffer >= 16 * kMiB, kSize <= 16 * kMiB},
       {"mesh", kLevel1}, kOnAiv, kAivInside},
      {kReduceScatter | kAllGather, {kAiv, kEqualModules, !kDeterministic, kBuffer >= 16 * kMiB, kSizeTimesRanks <= 16 * kMiB,
       kModulesPowerOfTwo, kSize <= 256 * kKiB}, {"mesh", kLevel1}, kOnAiv, kAivInside},
      {kReduceScatter | kAllGather, {kAiv, kEqualModules, !kDeterministic, kBuffer >= 16 * kMiB, kSizeTimesRanks <= 16 * kMiB,
       kSize <= 128 * kKiB}, {"mesh", kLevel1}, kOnAiv, kAivInside},
      {kAllToAll, {kAiv, kEqualModules, kBuffer >= 8 * kMiB, kModules <= 8, kSize <= 190 * kKiB, kTotalInBuffers <= 1},
       {"mesh", "pairwise"}, kOnAiv, kAivInside},
  };
}

}  // namespace

ChipRules RulesForA2() {
  return {
      .call = StrictOrder() + OnVectorCores() + Table{
          {kAllReduce, {kModules == 1, kDeterministic, kSize <= 128 * kKiB, kRanks == 8}, {"recursive_doubling"}},
          {kAllReduce, {kModules == 1, kDeterministic, kSize <= 128 * kKiB}, {"star"}},
          {kAllReduce, {kModules == 1, kDeterministic, kRanks == 8}, {"mesh"}, Mode::kPlain,
           "HCCL has an executor of its own for eight deterministic ranks"},
          {kAllReduce, {kModules == 1, kDeterministic}, {"one_shot"}},
          {kAllReduce, {kModules == 1, kInline, kSize <= 256 * kKiB}, {"star"}},
          {kSliced, {kModules == 1}, {"mesh"}},
          {kSliced, {!kEqualModules}, {"ring"}},
          {kRootless, {kPipelined}, {"pipeline"}},
          {kAllReduce, {kModuleSize > 2, kSize < 512 * kKiB}, {"mesh", kLevel1}, Mode::kPlain, kSmallExecutor},
          {kReduceScatter, {kSizeTimesRanks < 512 * kKiB}, {"mesh", kLevel1}, Mode::kPlain, kSmallExecutor},
          {kSliced, {}, {"mesh", kLevel1}},
          {{Op::kAllToAllV}, {kModules == 1}, {"mesh"}},
          {kAnyAllToAll, {kModules == 1, kTotalInBuffers > 1}, {"mesh"}},
          {kAnyAllToAll, {kModules == 1, kAskedPairwise, !kAskedMeshInside}, {"pairwise"}},
          {kAnyAllToAll, {kModules == 1, kTotalInBuffers <= 1}, {"staged_mesh"}},
          {kAnyAllToAll, {kModules > 1, kModuleSize > 1, kEqualModules, kBuffer >= 80 * kMiB, !kAskedNhr, !kAskedNb, !kAskedPairwise},
           {"pipeline"}},
      } + ModularAllToAll(),
      .level1 = AskedLevel1() + Table{
          {kReduce, {kAskedPipeline}, {"hd"}},
          {kRootless, {kAskedPipeline, kPipelineTasks > 65535}, {"hd"}},
          {kRootless, {kAskedPipeline, kModuleSize > 1, kInline, !kDeterministic}, {"pipeline"}},
          {kAllReduce, {kModuleSize > 1, kInline, !kDeterministic, kPipelineTasks <= 65535, kSizePerRank >= kMiB}, {"pipeline"}},
          {kReduceScatter | kAllGather | kAllGatherV,
           {kModuleSize > 1, kInline, !kDeterministic, kPipelineTasks <= 65535, kSize >= 32 * kKiB}, {"pipeline"}},
          // HCCL compares cost formulas here. They come out the same at every size.
          {kAllReduce | kReduceScatter | kAllGather | kAllGatherV, {kModules <= 3}, {"ring"}},
          {kAllReduce | kReduceScatter | kAllGather | kAllGatherV, {kModules >= 4}, {"nhr"}},
      } + StaticLevel1(),
  };
}
// clang-format on

}  // namespace hccl::rules
