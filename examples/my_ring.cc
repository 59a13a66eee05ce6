// A ring, as a schedule: who sends which slice to whom in each step.
#include "hccl_core/plugin.h"

namespace {

// In step k, a member passes on the slice that it got in step k - 1.
void AllGather(const hccl::Team& team, int k, hccl::Step& step) {
  step.Send(team.Ahead(1), {team.Ahead(-k)});
  step.Receive(team.Ahead(-1), {team.Ahead(-1 - k)});
}

int Steps(const hccl::Team& team) { return team.size - 1; }

}  // namespace

HCCL_PLUGIN(catalog) { catalog.Add(hccl::Algorithm{.name = "my_ring", .all_gather = {Steps, AllGather}}); }
