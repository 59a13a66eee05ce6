#include <algorithm>

#include "hccl_core/algorithms/catalog.h"

namespace hccl {
namespace {

// Where a slice lies once even and odd slices have been parted again and again, until a block has odd length
// or is so short that a step sends one slice of it.
int PositionOf(const Team& team, int slice) {
  int position = 0;
  for (int block = team.size; block > 3; block /= 2) {
    position += (slice % 2) * ((block + 1) / 2);
    slice /= 2;
    if (block % 2 == 1) break;
  }
  return position + slice;
}

// Adds the `count` slices first, first - stride, ... Where their layout is free, it brings them side by side.
template <typename Add>
void ForSlices(const Team& team, int first, int stride, int count, Add add) {
  if (team.any_layout && team.size % stride == 0) {
    add(Slices{PositionOf(team, first % stride), count});
    return;
  }
  std::vector<int> positions;
  for (int i = 0; i < count; ++i) {
    const int slice = team.Wrap(first - (i * stride));
    positions.push_back(team.any_layout ? PositionOf(team, slice) : slice);
  }
  std::ranges::sort(positions);
  for (const int position : positions) add(Slices{position});
}

void ReduceScatter(const Team& team, int k, Step& step) {
  const int gap = 1 << k;
  const int count = (team.size - 1 + gap) / (2 * gap);
  const int target = team.Ahead(-gap);
  ForSlices(team, target, 2 * gap, count, [&](Slices slices) { step.Send(target, slices, Action::kReduce); });
  ForSlices(team, team.self, 2 * gap, count,
            [&](Slices slices) { step.Receive(team.Ahead(gap), slices, Action::kReduce); });
}

// The moves of the reduce-scatter that carry the root's data, less the slices that would pass the root again.
void Scatter(const Team& team, int k, Step& step) {
  const int gap = 1 << k;
  const int behind = team.Wrap(team.root - team.self);
  const int target = team.Ahead(-gap);
  const auto count_from = [&](int distance) { return (team.size - distance + (2 * gap) - 1) / (2 * gap); };
  if (behind < gap && behind + gap < team.size) {
    ForSlices(team, target, 2 * gap, count_from(behind + gap),
              [&](Slices slices) { step.Send(target, slices); });
  } else if (behind >= gap && behind < 2 * gap) {
    ForSlices(team, team.self, 2 * gap, count_from(behind),
              [&](Slices slices) { step.Receive(team.Ahead(gap), slices); });
  }
}

}  // namespace

Algorithm Nhr() {
  return {.name = "nhr",
          .reduce_scatter = {StepPerDoubling, ReduceScatter},
          .scatter = {StepPerDoubling, Scatter}};
}

// NHR with all data in one slice, as HCCL runs small messages: a binomial tree.
Algorithm NhrTree() {
  const Algorithm halving = HalvingDoubling();
  return {.name = "nhr_tree",
          .aliases = {"binomial_tree"},
          .broadcast = halving.broadcast,
          .slices = halving.slices};
}

}  // namespace hccl
