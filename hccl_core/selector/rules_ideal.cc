#include "hccl_core/selector/quantities.h"
#include "hccl_core/selector/rule.h"

namespace hccl::rules {

// clang-format off
ChipRules RulesForIdeal() {
  return {
      .call = StrictOrder() + Table{
          {kAnyAllToAll, {kAskedPairwise}, {"pairwise"}},
          {kAnyAllToAll | kRootless, {kAskedPipeline}, {"pipeline"}},
          {kAnyAllToAll, {}, {"mesh"}},
          {kRootless, {kAskedAhc}, {"ahc"}},
          {kSliced, {kAskedRing}, {"ring", "ring"}},
          {kSliced, {kAskedHd}, {"ring", "hd"}},
          {kSliced, {kAskedNhr}, {"ring", "nhr"}},
          {kSliced, {kAskedNb}, {"ring", "nb"}},
          {kSliced, {}, {"ring"}},
      },
      .has_small_forms = false,
  };
}
// clang-format on

}  // namespace hccl::rules
