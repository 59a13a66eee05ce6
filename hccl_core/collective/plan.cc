#include "hccl_core/collective/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "hccl_core/collective/levels.h"
#include "hccl_core/collective/schedule_check.h"
#include "hccl_core/communicator/communicator.h"
#include "hccl_core/types/alignment.h"
#include "hccl_core/types/errors.h"

namespace hccl {
namespace {

// An op as goals per level: `down` on the way to the last level, `turn` there, and `up` on the way back.
struct Route {
  std::optional<Goal> down;
  Goal turn;
  std::optional<Goal> up;
};

Route RouteOf(Op op) {
  using enum Goal;
  switch (op) {
    case Op::kReduceScatter:
    case Op::kReduceScatterV:
      return {kReduceScatter, kReduceScatter, {}};
    case Op::kAllGather:
    case Op::kAllGatherV:
      return {{}, kAllGather, kAllGather};
    case Op::kBroadcast:
      return {kScatter, kBroadcast, kAllGather};
    case Op::kReduce:
      return {kReduceScatter, kReduce, kGather};
    case Op::kScatter:
      return {kScatter, kScatter, {}};
    default:
      return {kReduceScatter, kAllReduce, kAllGather};
  }
}

[[noreturn]] void Refuse(const Algorithm& algorithm, Op op, bool inner) {
  throw NotSupportException(fmt::format("algorithm {} cannot run {}{}", algorithm.name,
                                        inner ? "an inner level of " : "", Name(op)));
}

std::vector<Stage> StagesOf(Op op, const std::vector<Level>& levels) {
  std::vector<Stage> stages;
  const auto add = [&](size_t level, std::optional<Goal> goal) {
    if (!goal) return;
    const bool last = level + 1 == levels.size();
    const std::vector<Pass> passes = PassesFor(*levels[level].algorithm, *goal);
    if (passes.empty()) Refuse(*levels[level].algorithm, op, !last);
    for (const Pass& pass : passes) {
      stages.push_back(
          {level, pass, last && !HasBlocks(op), goal == Goal::kScatter || goal == Goal::kGather});
    }
  };
  const Route route = RouteOf(op);
  for (size_t level = 0; level < levels.size(); ++level)
    add(level, level + 1 < levels.size() ? route.down : route.turn);
  for (size_t level = levels.size(); level > 1; --level) add(level - 2, route.up);
  return stages;
}

// Blocks stand so that each level's slices are contiguous: the first level's place counts most.
std::vector<RankId> BlockOwners(const std::vector<Level>& levels, const Hierarchy& hierarchy) {
  std::vector<RankId> owners = {0};
  for (const Level& level : levels) {
    std::vector<RankId> finer;
    for (const RankId position : owners) {
      for (int member = 0; member < level.size; ++member)
        finer.push_back(position + static_cast<RankId>(member * level.stride));
    }
    owners = std::move(finer);
  }
  for (RankId& owner : owners) owner = hierarchy.order[owner];
  if (std::ranges::is_sorted(owners)) owners.clear();
  return owners;
}

// Whether the first level may touch the user's buffers. A NIC reaches registered memory only, which they are
// not.
bool OverlapsStaging(const Branch& branch, const Communicator& communicator) {
  const Level& first = branch.levels.front();
  const Algorithm& algorithm = *first.algorithm;
  const DirectAccess access = communicator.capabilities().direct_access;
  if (!algorithm.overlaps_staging || access == DirectAccess::kNever) return false;
  if (access == DirectAccess::kOneLevel && branch.levels.size() > 1) return false;
  if (algorithm.second_strand_uses_nic) return communicator.capabilities().network != ConnectProtoType::RDMA;
  return algorithm.grouping == Grouping::kEqual || !UsesRdma(first, communicator);
}

void PlanStaging(const Call& call, Expansion expansion, Branch& branch, const Communicator& communicator) {
  const Op op = call.op;
  const Capabilities& chip = communicator.capabilities();
  if (op == Op::kBarrier || branch.stages.empty() || !OverlapsStaging(branch, communicator)) return;
  const Stage& first = branch.stages.front();
  const Stage& last = branch.stages.back();
  branch.loads_as_it_goes = first.level == 0 && first.pass.goal == Goal::kReduceScatter;
  branch.stores_as_it_goes = last.level == 0 && last.pass.goal == Goal::kAllGather;

  const Level& level = branch.levels.front();
  const bool reads_from_neighbour = first.pass.schedule->lockstep && !chip.network_inside_server;
  branch.reduces_into_output = branch.loads_as_it_goes && branch.stages.size() == 1 && reads_from_neighbour &&
                               chip.ReducesInline(ReductionOf(call));
  const bool stages_less =
      branch.levels.size() == 1 && !HasRoot(op) && level.algorithm->slices_per_staged != nullptr;
  if (!stages_less) return;
  branch.slices_per_staged =
      level.algorithm->slices_per_staged({.size = level.size, .group_starts = level.group_starts});
  if (branch.slices_per_staged < 1 || level.size % branch.slices_per_staged != 0) {
    throw InvalidParamsException(
        fmt::format("algorithm {}: slices_per_staged is {}; expected a divisor of {}", level.algorithm->name,
                    branch.slices_per_staged, level.size));
  }
  const Bytes room_per_slice =
      communicator.staging_size() / static_cast<Bytes>(level.size / branch.slices_per_staged);
  if (expansion != Expansion::kAiv && room_per_slice >= chip.direct_alignment)
    branch.alignment = chip.direct_alignment;
}

Bytes RoundSize(Op op, const Branch& branch, const Communicator& communicator) {
  const Bytes room =
      AlignDown(communicator.staging_size() / kEighths * (branch.end_eighth - branch.first_eighth));
  const auto held = static_cast<Bytes>(branch.slices_per_staged);
  const Bytes ranks = communicator.size();
  Bytes size = room;
  if (HasBlocks(op)) {
    size = AlignDown(room / (ranks / held), branch.alignment);
  } else if (held > 1) {
    size = AlignDown(room / (ranks / held), branch.alignment) * ranks;
  }
  for (const Level& level : branch.levels) {
    const CollectRoom collect = level.algorithm->collect_room;
    if (collect == CollectRoom::kNone || HasBlocks(op)) continue;
    const auto members = static_cast<Bytes>(level.size);
    size = std::min(size, AlignDown(room / members) * (collect == CollectRoom::kSlice ? members : 1));
  }
  return size;
}

Branch MakeBranch(const Call& call, const Plan& plan, std::vector<Level> levels, Bytes first_eighth,
                  Bytes end_eighth, const Communicator& communicator) {
  const Op op = call.op;
  Branch branch{.levels = std::move(levels), .first_eighth = first_eighth, .end_eighth = end_eighth};
  if (!IsAllToAll(op)) {
    branch.stages = StagesOf(op, branch.levels);
    if (HasBlocks(op) && !plan.in_rank_order)
      branch.block_owners = BlockOwners(branch.levels, communicator.hierarchy());
    PlanStaging(call, plan.expansion, branch, communicator);
  }
  branch.round_size = IsAllToAll(op) ? SlotSize(communicator.staging_size(), communicator.size())
                                     : RoundSize(op, branch, communicator);
  return branch;
}

void CheckAllToAll(Op op, const std::vector<Level>& levels) {
  for (const Level& level : levels) {
    const PairOrder order = level.algorithm->all_to_all;
    if (order == PairOrder::kNone) Refuse(*level.algorithm, op, false);
    if ((order == PairOrder::kPipelined || order == PairOrder::kTogetherStaged) && levels.size() > 1)
      Refuse(*level.algorithm, op, true);
  }
  if (levels.size() == 2 && levels.front().algorithm->all_to_all != PairOrder::kTogether)
    Refuse(*levels.front().algorithm, op, true);
  if (levels.size() > 2) throw NotSupportException(fmt::format("{} has at most two levels", Name(op)));
}

void CheckOwnSchedules(const Call& call, const Plan& plan, const Communicator& communicator) {
  const RankId root = HasRoot(call.op) ? call.root : 0;
  const auto position = static_cast<int>(
      plan.in_rank_order || !HasRoot(call.op) ? root : communicator.hierarchy().position[root]);
  for (const Branch& branch : plan.branches) {
    for (const Stage& stage : branch.stages) {
      const Level& level = branch.levels[stage.level];
      if (!level.algorithm->built_in) CheckSchedules(level, stage, position / level.stride % level.size);
    }
  }
}

void DescribeSizes(const Call& call, Plan& plan) {
  const Bytes element = SizeOf(call.data_type);
  if (IsAllToAll(call.op))
    plan.largest_pair = element * (call.counts.empty() ? call.count : std::ranges::max(call.counts));
  if (!HasBlocks(call.op) || call.counts.empty()) return;
  plan.block_starts = {0};
  for (const uint64_t count : call.counts)
    plan.block_starts.push_back(plan.block_starts.back() + (count * element));
}

}  // namespace

Plan MakePlan(const Call& call, const Recipe& recipe, const Communicator& communicator) {
  std::vector<Level> levels = LayOutLevels(call, recipe.algorithms, communicator);
  Plan plan{.expansion = recipe.expansion};
  for (const Level& level : levels)
    plan.name += fmt::format("{}{}", plan.name.empty() ? "" : "+", level.algorithm->name);
  if (levels.empty()) plan.name = recipe.algorithms.front()->name;
  plan.in_rank_order = levels.size() == 1 && levels.front().algorithm->grouping == Grouping::kNone &&
                       levels.front().algorithm->member_at == nullptr;
  DescribeSizes(call, plan);
  if (IsAllToAll(call.op) && plan.expansion == Expansion::kAiv) plan.readers_per_peer = 2;
  if (IsAllToAll(call.op)) CheckAllToAll(call.op, levels);

  const std::vector<Level> across_first(levels.rbegin(), levels.rend());
  const auto add_branch = [&](const std::vector<Level>& order, Bytes first_eighth, Bytes end_eighth) {
    plan.branches.push_back(MakeBranch(call, plan, order, first_eighth, end_eighth, communicator));
    if (plan.branches.back().round_size > 0 || (IsAllToAll(call.op) && !Relays(levels))) return;
    throw InvalidParamsException(fmt::format("HCCL_BUFFSIZE leaves under {} bytes for each of {} ranks",
                                             kSliceAlignment, communicator.size()));
  };
  if (recipe.parallel_eighths > 0 && levels.size() > 1) {
    plan.name = "parallel " + plan.name;
    add_branch(levels, 0, recipe.parallel_eighths);
    add_branch(across_first, recipe.parallel_eighths, kEighths);
  } else {
    const bool blocks_cross_first =
        call.op == Op::kScatter || !communicator.capabilities().scatters_inside_first;
    add_branch(HasBlocks(call.op) && blocks_cross_first ? across_first : levels, 0, kEighths);
  }
  CheckOwnSchedules(call, plan, communicator);
  return plan;
}

}  // namespace hccl
