#include "hccl_core/algorithms/catalog.h"
#include "hccl_core/algorithms/fold.h"

namespace hccl {
namespace {

// Partners at doubling distances swap their whole vectors, and both add.
void AllReduce(const Team& team, int k, Step& step) {
  const Fold fold(team);
  const Slices whole{0, team.size};
  if (k == 0) {
    fold.HandIn(whole, step);
  } else if (k > fold.doublings) {
    fold.HandBack(whole, step);
  } else if (!fold.SitsOut()) {
    const int partner = fold.MemberOf(fold.CoreIndex() ^ (1 << (k - 1)));
    step.Send(partner, whole, Action::kReduceAfter);
    step.Receive(partner, whole, Action::kReduceAfter);
  }
}

}  // namespace

Algorithm RecursiveDoubling() {
  return {.name = "recursive_doubling",
          .aliases = {"rd"},
          .all_reduce = {[](const Team& team) { return Fold(team).doublings + 2; }, AllReduce}};
}

}  // namespace hccl
