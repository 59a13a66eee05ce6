#include <memory>

#include "models/simulation.h"
#include "tools/check/data_check.h"
#include "tools/scenario/scenario_reader.h"

int main() {
  const hcclsim::Scenario scenario =
      hcclsim::ReadScenario(hcclsim::Field::ParseInline("{chip: ideal, servers: 2}", "the cluster"));
  hcclsim::Simulation simulation(scenario.cluster, scenario.settings);
  hcclsim::DataCheck check;
  simulation.Observe(check);
  const hcclsim::CommunicatorId world = simulation.AddCommunicator("world", {0, 1});
  const auto all_reduce = std::make_shared<hccl::Call>(hccl::Call{.count = 800'000});
  for (const hccl::RankId rank : {0U, 1U}) simulation.Enqueue({.rank = rank}, world, all_reduce);

  // Two ring steps, each 2 us of latency and 1.6 MB at 25 GB/s.
  const bool is_on_time = simulation.Run().time == hcclsim::Duration::Microseconds(132);
  return is_on_time && check.failures().empty() && check.checked_bytes() == 6'400'000 ? 0 : 1;
}
