#include <gmock/gmock.h>

#include <array>
#include <map>
#include <set>

#include "hccl_core/algorithms/catalog.h"
#include "hccl_core/algorithms/passes.h"

namespace hccl {
namespace {

// The largest groups that divide the team, or groups of 1, 2, 3, ... members.
std::vector<int> GroupStarts(Grouping grouping, int size) {
  int equal = size / 2;
  while (size % equal != 0) --equal;
  std::vector<int> starts;
  for (int start = 0; start < size; start += grouping == Grouping::kEqual ? equal : 1 + (start % 4))
    starts.push_back(start);
  starts.push_back(size);
  return starts;
}

// Returns how many moves there were.
size_t ExpectPairedMoves(const Algorithm& algorithm, const Pass& pass, Team team) {
  const int slices = team.any_layout && algorithm.slices != nullptr ? algorithm.slices(team) : team.size;
  const int steps = pass.schedule->steps(team);
  size_t moves = 0;
  Step step;
  for (int k = 0; k < steps; ++k) {
    // By sender and receiver, in the order in which each states them.
    std::map<std::pair<int, int>, std::vector<std::array<int, 7>>> sent;
    auto received = sent;
    for (team.self = 0; team.self < team.size; ++team.self) {
      EXPECT_EQ(pass.schedule->steps(team), steps);
      pass.Fill(team, k, steps, step);
      for (const Move& move : step.moves()) {
        const auto& [first, count, part, parts] = move.slices;
        EXPECT_TRUE(move.peer >= 0 && move.peer < team.size && move.peer != team.self && first >= 0 &&
                    first < slices && count > 0 && count <= slices && part < parts);
        (move.is_send ? sent[{team.self, move.peer}] : received[{move.peer, team.self}])
            .push_back(
                {first, count, part, parts, static_cast<int>(move.action), move.leaf ? 1 : 0, move.turn});
        ++moves;
      }
    }
    EXPECT_EQ(sent, received) << "step " << k;
  }
  return moves;
}

TEST(Schedules, EverySendMeetsItsReceiveInTheSameStep) {
  for (const Algorithm& algorithm : BuiltinAlgorithms()) {
    for (int size = 2; size <= 40 && !HasFailure(); ++size) {
      if (algorithm.only_size != 0 && algorithm.only_size != size) continue;
      const std::vector<int> starts = GroupStarts(algorithm.grouping, size);
      for (const Schedule* schedule : {&algorithm.reduce_scatter, &algorithm.all_gather,
                                       &algorithm.all_reduce, &algorithm.scatter, &algorithm.broadcast}) {
        const bool whole_vector = schedule == &algorithm.all_reduce || schedule == &algorithm.broadcast;
        const bool may_permute = schedule != &algorithm.scatter || !algorithm.broadcast;
        for (int variant = 0; variant < 2 && *schedule; ++variant) {
          SCOPED_TRACE(testing::Message() << algorithm.name << " on " << size << ", variant " << variant);
          const Team team{.size = size,
                          .root = variant * (size / 3),
                          .strand = variant * (algorithm.strands - 1),
                          .ordered = variant == 1,
                          .any_layout = whole_vector || (variant == 1 && may_permute),
                          .group_starts = starts};
          EXPECT_GT(ExpectPairedMoves(algorithm, {schedule}, team), 0U);
        }
      }
    }
  }
}

// The positions that a member receives in step k of NHR's reduce-scatter.
std::set<int> NhrReceives(int size, int self, int k, bool any_layout) {
  Step step;
  FindAlgorithm("nhr").reduce_scatter.step({.size = size, .self = self, .any_layout = any_layout}, k, step);
  std::set<int> positions;
  for (const Move& move : step.moves()) {
    for (int i = 0; i < move.slices.count && !move.is_send; ++i) positions.insert(move.slices.first + i);
  }
  return positions;
}

// In step k, member r receives the slices r - i 2^(k+1) for i below floor((p - 1 + 2^k) / 2^(k+1)).
TEST(Schedules, NhrPermutesItsSlicesAsHcclDoes) {
  const std::vector<std::vector<int>> layouts = {
      {0, 2, 1, 3}, {0, 3, 1, 4, 2}, {0, 3, 1, 4, 2, 5}, {0, 4, 2, 6, 1, 5, 3, 7}};
  for (const std::vector<int>& position_of : layouts) {
    const auto size = static_cast<int>(position_of.size());
    for (int self = 0; self < size; ++self) {
      for (int k = 0; (1 << k) < size; ++k) {
        std::set<int> slices;
        std::set<int> positions;
        for (int i = 0; i < (size - 1 + (1 << k)) / (2 << k); ++i) {
          const int slice = (self + size - (i * (2 << k))) % size;
          slices.insert(slice);
          positions.insert(position_of[static_cast<size_t>(slice)]);
        }
        EXPECT_EQ(NhrReceives(size, self, k, false), slices);
        EXPECT_EQ(NhrReceives(size, self, k, true), positions) << size << " members, step " << k;
      }
    }
  }
}

}  // namespace
}  // namespace hccl
