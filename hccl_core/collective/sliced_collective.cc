#include "hccl_core/collective/sliced_collective.h"

#include <utility>
#include <vector>

#include "hccl_core/collective/stage_runner.h"

namespace hccl {
namespace {

// Room for each strand of a branch to have links of its own.
constexpr uint32_t kChannelsPerBranch = kMostStrands;

// Where a rank stands on each level of a branch, and so which part of a round's vector it works on there.
class Seat {
 public:
  Seat(const RankCall& rank, const Branch& branch)
      : rank_(rank),
        branch_(branch),
        position_(PositionOf(rank.rank)),
        root_position_(HasRoot(rank.call->op) ? PositionOf(rank.call->root) : 0) {}

  bool TakesPart(const Stage& stage) const {
    for (size_t later = stage.level + 1; stage.roots_teams_only && later < branch_.levels.size(); ++later) {
      if (MemberOf(position_, later) != MemberOf(root_position_, later)) return false;
    }
    return true;
  }

  RankStage Place(const Stage& stage, const Round& round) const {
    const Level& level = branch_.levels[stage.level];
    const Team team{.size = level.size,
                    .self = MemberOf(position_, stage.level),
                    .root = MemberOf(root_position_, stage.level),
                    .ordered = level.ordered,
                    .any_layout = stage.any_layout,
                    .group_starts = level.group_starts};
    const int slices =
        stage.any_layout && level.algorithm->slices != nullptr ? level.algorithm->slices(team) : level.size;
    return {.level = &level,
            .pass = stage.pass,
            .team = team,
            .first_position = position_ - (team.self * level.stride),
            .partition = Cut(round, stage.level, slices),
            .first_channel = static_cast<uint32_t>(branch_.first_eighth) * kChannelsPerBranch,
            .loads = branch_.loads_as_it_goes && &stage == &branch_.stages.front(),
            .stores = branch_.stores_as_it_goes && &stage == &branch_.stages.back(),
            .reduces_into_output = branch_.reduces_into_output};
  }

  // What this rank must copy in before the stages, or out after them.
  Range Copied(UserBuffer buffer, const Round& round) const {
    const bool input = buffer == UserBuffer::kInput;
    if (input ? branch_.loads_as_it_goes : branch_.stores_as_it_goes || branch_.reduces_into_output)
      return {};
    const Range whole = round.partition().whole();
    const bool is_root = position_ == root_position_;
    switch (rank_.call->op) {
      case Op::kAllReduce:
        return whole;
      case Op::kBroadcast:
        return input == is_root ? whole : Range{};
      case Op::kReduce:
        return input || is_root ? whole : Range{};
      case Op::kScatter:
        return input ? (is_root ? whole : Range{}) : OwnBlock(round);
      case Op::kReduceScatter:
      case Op::kReduceScatterV:
        return input ? whole : OwnBlock(round);
      case Op::kAllGather:
      case Op::kAllGatherV:
        return input ? OwnBlock(round) : whole;
      default:
        return {};
    }
  }

 private:
  int PositionOf(RankId rank) const {
    return static_cast<int>(rank_.plan->in_rank_order ? rank
                                                      : rank_.communicator->hierarchy().position[rank]);
  }
  int MemberOf(int position, size_t level) const {
    return position / branch_.levels[level].stride % branch_.levels[level].size;
  }

  // The blocks that are left to this rank after the first `depth` levels: the first, and how many.
  std::pair<int, int> BlocksAfter(size_t depth) const {
    int first = 0;
    auto count = static_cast<int>(rank_.communicator->size());
    for (size_t level = 0; level < depth; ++level) {
      count /= branch_.levels[level].size;
      first += MemberOf(position_, level) * count;
    }
    return {first, count};
  }
  Range OwnBlock(const Round& round) const {
    return round.partition().Slice(BlocksAfter(branch_.levels.size()).first);
  }

  Partition Cut(const Round& round, size_t depth, int slices) const {
    if (HasBlocks(rank_.call->op)) {
      const auto [first, count] = BlocksAfter(depth);
      return round.partition().Grouped(first, slices, count / slices);
    }
    Range range = round.partition().whole();
    for (size_t level = 0; level < depth; ++level) {
      range = Partition::Aligned(range, branch_.levels[level].size).Slice(MemberOf(position_, level));
    }
    return Partition::Aligned(range, slices, branch_.alignment);
  }

  const RankCall& rank_;
  const Branch& branch_;
  int position_;
  int root_position_;
};

void EmitCopies(const Seat& seat, const Round& round, UserBuffer buffer, const Strand& strand) {
  round.ForCopies(buffer, seat.Copied(buffer, round), [&](Copy copy) { strand.Emit(copy.AsInstruction()); });
}

Steps RunBranch(const RankCall& rank, const Branch& branch, Strand& strand) {
  const Seat seat(rank, branch);
  const Bytes rounds = Round::Count(rank, branch);
  for (Bytes index = 0; index < rounds; ++index) {
    const Round round(rank, branch, index);
    EmitCopies(seat, round, UserBuffer::kInput, strand);
    for (const Stage& stage : branch.stages) {
      if (!seat.TakesPart(stage)) continue;
      const RankStage placed = seat.Place(stage, round);
      co_yield RunStage(rank, round, placed, strand);
    }
    EmitCopies(seat, round, UserBuffer::kOutput, strand);
  }
}

}  // namespace

Steps RunSlicedCollective(const RankCall& rank, Strand& strand) {
  const std::vector<Branch>& branches = rank.plan->branches;
  const auto count = static_cast<uint32_t>(branches.size());
  if (count == 1) return RunBranch(rank, branches.front(), strand);
  std::vector<Steps> parts;
  parts.reserve(count);
  for (uint32_t index = 0; index < count; ++index)
    parts.push_back(RunBranch(rank, branches[index], strand.Child(index, count)));
  return Interleave(strand, std::move(parts));
}

}  // namespace hccl
