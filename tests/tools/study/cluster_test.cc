#include <gtest/gtest.h>

#include "tools/scenario/scenario_reader.h"
#include "tools/workload/run_scenario.h"

namespace {

constexpr std::string_view kCluster = R"(
chip: a2
servers: 4
fabric: {kind: leaf_spine, servers_per_leaf: 2, routing: spray}
workload: [{op: all_reduce, bytes: 16MiB}]
)";

// hcclsim::LoadScenario(path, overrides) does the same with a file.
hcclsim::Result Simulate(const std::vector<std::string>& overrides) {
  const hcclsim::Field document = hcclsim::Field::Parse(kCluster, "cluster.yaml");
  return hcclsim::RunScenario(hcclsim::ReadScenario(hcclsim::ApplyOverrides(document, overrides)));
}

TEST(OurCluster, LosesLittleToAnyOneUplink) {
  const hcclsim::Result healthy = Simulate({});
  ASSERT_TRUE(healthy.passed);
  for (int spine = 0; spine < 16; ++spine) {
    const std::string link = "leaf0-spine" + std::to_string(spine);
    const hcclsim::Result result = Simulate({"faults=[{link: " + link + ", down: true}]"});
    ASSERT_TRUE(result.passed) << link << ": " << result.errors.front().message;
    EXPECT_LT(result.time->InSeconds(), 1.1 * healthy.time->InSeconds()) << link;
  }
  EXPECT_EQ(Simulate({}).digest, healthy.digest);
}

}  // namespace
