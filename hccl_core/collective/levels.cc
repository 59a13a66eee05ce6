#include "hccl_core/collective/levels.h"

#include <fmt/core.h>

#include <numeric>

#include "hccl_core/communicator/communicator.h"
#include "hccl_core/types/errors.h"

namespace hccl {
namespace {

constexpr size_t kMostLevels = 3;

std::vector<int> GroupStarts(const Level& level, const Hierarchy& hierarchy) {
  std::vector<int> starts;
  const bool spans_all = level.stride * level.size == static_cast<int>(hierarchy.ranks());
  if (level.algorithm->grouping == Grouping::kNatural && spans_all) {
    for (const uint32_t start :
         hierarchy.superpods() > 1 ? hierarchy.superpod_starts : hierarchy.module_starts) {
      starts.push_back(static_cast<int>(start) / level.stride);
    }
  } else if (level.algorithm->grouping != Grouping::kNone) {
    const int size = level.stride == 1 ? std::gcd(level.size, CommonSize(hierarchy.module_starts)) : 1;
    for (int start = 0; start <= level.size; start += size) starts.push_back(start);
  }
  return starts;
}

bool MustTakeTurns(const Call& call, const Level& level, const Communicator& communicator) {
  const Capabilities& chip = communicator.capabilities();
  const bool over_rdma = UsesRdma(level, communicator) || level.algorithm->second_strand_uses_nic;
  return chip.always_deterministic || communicator.settings().determinism != Determinism::kOff ||
         !chip.ReducesInline(ReductionOf(call)) || (!chip.network_reduces && over_rdma);
}

}  // namespace

int CommonSize(const std::vector<uint32_t>& starts) {
  return static_cast<int>(std::accumulate(starts.begin(), starts.end(), 0U, std::gcd<uint32_t, uint32_t>));
}

bool UsesRdma(const Level& level, const Communicator& communicator) {
  const Hierarchy& hierarchy = communicator.hierarchy();
  const auto stride = static_cast<size_t>(level.stride);
  const size_t span = stride * static_cast<size_t>(level.size);
  for (size_t position = 0; position < hierarchy.ranks(); ++position) {
    const size_t first_member = (position / span * span) + (position % stride);
    if (position == first_member) continue;
    if (communicator.TransportBetween(hierarchy.order[first_member], hierarchy.order[position]).IsRdma())
      return true;
  }
  return false;
}

std::vector<Level> LayOutLevels(const Call& call, const std::vector<const Algorithm*>& algorithms,
                                const Communicator& communicator) {
  if (algorithms.size() > kMostLevels) {
    throw NotSupportException(fmt::format(
        "{} algorithms are too many: the levels are module, superpod and cluster", algorithms.size()));
  }
  const Hierarchy& hierarchy = communicator.hierarchy();
  std::vector<Level> levels;
  int stride = 1;
  for (size_t axis = 0; axis < algorithms.size(); ++axis) {
    const bool last = axis + 1 == algorithms.size();
    const int span = last ? static_cast<int>(hierarchy.ranks())
                          : CommonSize(axis == 0 ? hierarchy.module_starts : hierarchy.superpod_starts);
    Level level{.algorithm = algorithms[axis], .stride = stride, .size = span / stride};
    stride = span;
    if (level.size == 1) continue;
    if (level.algorithm->only_size != 0 && level.algorithm->only_size != level.size) {
      throw NotSupportException(fmt::format("algorithm {} needs {} ranks, not {}", level.algorithm->name,
                                            level.algorithm->only_size, level.size));
    }
    level.ordered = MustTakeTurns(call, level, communicator);
    level.group_starts = GroupStarts(level, hierarchy);
    levels.push_back(std::move(level));
  }
  return levels;
}

}  // namespace hccl
