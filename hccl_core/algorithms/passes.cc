#include "hccl_core/algorithms/passes.h"

#include <initializer_list>
#include <optional>

namespace hccl {
namespace {

using enum Goal;

std::optional<Pass> SinglePass(const Algorithm& algorithm, Goal goal) {
  const auto either = [goal](const Schedule& forwards, const Schedule& backwards) -> std::optional<Pass> {
    if (forwards) return Pass{&forwards, goal, false};
    if (backwards) return Pass{&backwards, goal, true};
    return std::nullopt;
  };
  static constexpr Schedule kNone;
  switch (goal) {
    case kReduceScatter:
      return either(algorithm.reduce_scatter, algorithm.all_gather);
    case kAllGather:
      return either(algorithm.all_gather, algorithm.reduce_scatter);
    case kAllReduce:
      return either(algorithm.all_reduce, kNone);
    case kScatter:
      return either(algorithm.scatter, kNone);
    case kGather:
      return either(kNone, algorithm.scatter);
    case kBroadcast:
      return either(algorithm.broadcast, kNone);
    case kReduce:
      return either(kNone, algorithm.broadcast);
  }
  return std::nullopt;
}

struct Split {
  Goal goal;
  Goal first;
  Goal second;
};

// In order of preference.
constexpr std::initializer_list<Split> kSplits = {
    {kAllReduce, kReduceScatter, kAllGather}, {kAllReduce, kReduce, kBroadcast},
    {kBroadcast, kScatter, kAllGather},       {kReduce, kReduceScatter, kGather},
    {kReduceScatter, kReduce, kScatter},      {kAllGather, kGather, kBroadcast},
};

}  // namespace

std::vector<Pass> PassesFor(const Algorithm& algorithm, Goal goal) {
  if (const std::optional<Pass> pass = SinglePass(algorithm, goal)) return {*pass};
  for (const Split& split : kSplits) {
    const std::optional<Pass> first = SinglePass(algorithm, split.first);
    const std::optional<Pass> second = SinglePass(algorithm, split.second);
    if (split.goal == goal && first && second) return {*first, *second};
  }
  return {};
}

}  // namespace hccl
