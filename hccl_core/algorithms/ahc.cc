#include <algorithm>
#include <numeric>

#include "hccl_core/algorithms/catalog.h"
#include "hccl_core/types/errors.h"

namespace hccl {
namespace {

// Every slice has one holder in each group, and a home group where its reduction ends.
class Groups {
 public:
  explicit Groups(const Team& team) : team_(team), count_(static_cast<int>(team.group_starts.size()) - 1) {
    int64_t multiple = 1;
    for (int group = 0; group < count_; ++group) {
      largest_ = std::max(largest_, Size(group));
      if (Start(group) <= team.self) own_ = group;
      if (team.any_layout) multiple = std::lcm(multiple, Size(group));
      if (multiple * count_ > kMostAhcSlices)
        throw NotSupportException("ahc: these group sizes need over 2^20 slices");
    }
    slices_ = team.any_layout ? static_cast<int>(multiple) * count_ : team.size;
  }

  int count() const { return count_; }
  int largest() const { return largest_; }
  int own() const { return own_; }
  int slices() const { return slices_; }
  int Start(int group) const { return team_.group_starts[static_cast<size_t>(group)]; }
  int Size(int group) const { return Start(group + 1) - Start(group); }
  int Ahead(int offset) const { return (own_ + offset + (2 * count_)) % count_; }

  // Where the layout is fixed, a member holds its own slice, and its share of the other groups' in turn.
  int Holder(int group, int slice) const {
    if (team_.any_layout) return Start(group) + (slice / (slices_ / Size(group)));
    return Start(group) + (team_.Wrap(slice - Start(group)) % Size(group));
  }
  bool IsHome(int group, int slice) const {
    return team_.any_layout ? slice % count_ == group : slice >= Start(group) && slice < Start(group + 1);
  }

  // Visits the slices that `member` of this member's group holds, in ascending order of their distance.
  template <typename Visit>
  void ForSlicesOf(int member, Visit visit) const {
    const int place = member - Start(own_);
    const int share = slices_ / Size(own_);
    if (team_.any_layout) {
      for (int i = 0; i < share; ++i) visit((place * share) + i);
    } else {
      for (int offset = place; offset < slices_; offset += Size(own_))
        visit(team_.Wrap(Start(own_) + offset));
    }
  }

 private:
  const Team& team_;
  int count_;
  int largest_ = 1;
  int own_ = 0;
  int slices_ = 0;
};

void RingInside(const Team& team, const Groups& groups, int k, Step& step) {
  const int first = groups.Start(groups.own());
  const int size = groups.Size(groups.own());
  if (k >= size - 1) return;
  const auto ahead = [&](int offset) { return first + ((team.self - first + offset + size) % size); };
  groups.ForSlicesOf(ahead(-1 - k), [&](int slice) { step.Send(ahead(1), {slice}, Action::kReduce); });
  groups.ForSlicesOf(ahead(-2 - k), [&](int slice) { step.Receive(ahead(-1), {slice}, Action::kReduce); });
}

void RingAcross(const Team& team, const Groups& groups, int k, Step& step) {
  groups.ForSlicesOf(team.self, [&](int slice) {
    if (groups.IsHome(groups.Ahead(-1 - k), slice))
      step.Send(groups.Holder(groups.Ahead(1), slice), {slice}, Action::kReduce);
    if (groups.IsHome(groups.Ahead(-2 - k), slice))
      step.Receive(groups.Holder(groups.Ahead(-1), slice), {slice}, Action::kReduce);
  });
}

int StepCount(const Team& team) {
  const Groups groups(team);
  return groups.largest() + groups.count() - 2;
}

// A ring inside each group leaves every slice with its holder; a ring of its holders then brings it home.
void ReduceScatter(const Team& team, int k, Step& step) {
  const Groups groups(team);
  if (k < groups.largest() - 1) {
    RingInside(team, groups, k, step);
  } else {
    RingAcross(team, groups, k - (groups.largest() - 1), step);
  }
}

}  // namespace

Algorithm Ahc() {
  return {.name = "ahc",
          .reduce_scatter = {StepCount, ReduceScatter},
          .slices = [](const Team& team) { return Groups(team).slices(); },
          .grouping = Grouping::kNatural};
}

}  // namespace hccl
