#include "hccl_core/selector/quantities.h"
#include "hccl_core/selector/rule.h"

namespace hccl::rules {

// clang-format off
ChipRules RulesFor910() {
  return {
      .call = StrictOrder() + Table{
          {kAllReduce, {kServers == 1, kRanks >= 4, kRanksPowerOfTwo, kSize <= kMiB, kInline}, {"recursive_doubling"}},
          {kAllReduce, {kServers == 1, kRanks >= 4, kRanksPowerOfTwo, kSize <= kMiB}, {"hd"}, Mode::kPlain, kSmallExecutor},
          {kReduceScatter, {kServers == 1, kRanks >= 4, kRanksPowerOfTwo, kSize <= 256 * kKiB}, {"hd"}},
          {kSliced, {kEqualModules, kModuleSize == 8}, {"8p_ring", kLevel1}},
          {kSliced, {kEqualModules, kModuleSize == 4}, {"mesh", kLevel1}},
          {kSliced, {kEqualModules, kModuleSize <= 2}, {"ring", kLevel1}},
          {kSliced, {}, {"ring"}},
      } + ModularAllToAll(),
      .level1 = AskedLevel1() + StaticLevel1(),
  };
}
// clang-format on

}  // namespace hccl::rules
