#include "hccl_core/selector/quantities.h"
#include "hccl_core/selector/rule.h"

namespace hccl::rules {

// clang-format off
Table AskedLevel1() {
  return {
      {kRootless | kBroadcast | kScatter, {kAskedNhr}, {"nhr"}},
      {kRootless | kBroadcast | kScatter, {kAskedNb}, {"nb"}},
      {kRootless | kReduce, {kAskedRing}, {"ring"}},
      {kRootless | kReduce, {kAskedHd}, {"hd"}},
      {kEvenRootless, {kAskedAhc}, {"ahc"}},
      {kReduce, {kAskedNhr}, {"hd"}},
      {kReduce, {kAskedNb}, {"hd"}},
  };
}

Table StaticLevel1() {
  return {
      {kBroadcast, {}, {"hd"}},
      {kScatter, {}, {"ring"}},
      {kSliced, {kModules >= 8}, {"hd"}},
      {kSliced, {kModulesPowerOfTwo}, {"hd"}},
      {kSliced, {}, {"ring"}},
  };
}

Table StrictOrder() {
  return {{kAllReduce | kReduceScatter | kReduceScatterV, {kStrict, kRanks >= 3}, {"ordered_mesh"}, Mode::kPlain,
           "HCCL has executors of its own that add in rank order"}};
}

Table ModularAllToAll() {
  return {
      {kAnyAllToAll, {kAskedPairwise, !kAskedMeshInside}, {"pairwise"}},
      {kAnyAllToAll, {kModules == 1}, {"mesh"}, Mode::kPlain, "HCCL runs its flat or its staged executor on the one module"},
      {kAnyAllToAll, {kModuleSize == 1}, {"pairwise"}},
      {kAnyAllToAll, {!kEqualModules}, {"pairwise"}},
      {kAnyAllToAll, {}, {"mesh", "pairwise"}},
  };
}
// clang-format on

}  // namespace hccl::rules
