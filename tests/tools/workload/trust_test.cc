#include "tools/workload/trust.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "program.h"
#include "refusal.h"

namespace hcclsim {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kProfile = R"(
base: a2
name: lab
note: "built\nfrom spares"
measured: {timings: 9, median_error: 4%, ranks: [2, 4], servers: 1, bytes: [1K, 1M], ops: [all_reduce], expansion: [host], host_time: false}
)";
constexpr std::string_view kScenario =
    "{chip: lab.yaml, devices_per_server: 4, workload: [{op: all_reduce, bytes: 4K}]}";

std::string LineFor(const std::vector<std::string>& overrides) {
  const Sandbox box;
  box.Write("lab.yaml", kProfile);
  return TrustIn(LoadScenario(box.Write("s.yaml", kScenario), overrides), true).Line();
}

TEST(Trust, SaysWhatWasMeasured) {
  EXPECT_EQ(LineFor({}),
            "measured regime (lab is fitted to 2 to 4 ranks of 1 server, device time only, with a median "
            "error of 4.0%); built from spares");
  EXPECT_THAT(
      LineFor({"servers=8", "groups.tp=0-3", "workload.0.group=tp", "workload.1={op: compute, time: 1ms}"}),
      StartsWith("measured regime"));
  EXPECT_THAT(LineFor({"chip.nic.bandwidth=25GB/s"}), StartsWith("measured regime"));
}

TEST(Trust, SaysWhyAResultIsExtrapolated) {
  for (const auto& [change, reason] :
       {std::pair("servers=2", "more servers than measured (2); more ranks than measured (8)"),
        {"devices_per_server=1", "fewer ranks than measured (1)"},
        {"workload.0.op=broadcast", "no timings of broadcast"},
        {"workload.0.bytes=2M", "sizes above 1 MiB"},
        {"workload.0.bytes=8", "sizes below 1 KiB"},
        {"workload.0.algorithm=ring", "a forced algorithm"},
        {"env.HCCL_ALGO=level0:NA;level1:ring", "a forced algorithm"},
        {"env.HCCL_OP_EXPANSION_MODE=AIV", "no timings of aiv expansion"},
        {"chip.mesh.bandwidth=1GB/s", "overridden mesh.bandwidth"},
        {"chip.mesh=null", "overridden mesh"},
        {"faults=[{link: rank0-rank1, bandwidth: 50%}]", "faults were not measured"},
        {"chip=950", "the profile of chip 950 is fitted to no timings"}}) {
    EXPECT_THAT(LineFor({change}), StartsWith(fmt::format("extrapolated: {}", reason)));
  }
  EXPECT_THAT(LineFor({"chip=ideal"}), StartsWith("textbook machine"));
}

TEST(Trust, GoesWithEveryResult) {
  const Sandbox box;
  box.Write("lab.yaml", kProfile);
  box.Write("s.yaml", kScenario);
  EXPECT_THAT(box.Run({"run", "s.yaml"}).out, HasSubstr("\ntrust: measured regime"));
  EXPECT_THAT(box.Run({"run", "s.yaml", "--format", "json"}).out, HasSubstr(R"("trust": "measured regime)"));
  EXPECT_THAT(box.Run({"run", "s.yaml", "--format", "csv"}).err, HasSubstr("trust: measured regime"));
  const ProgramOutput sweep = box.Run(
      {"perf", "all_reduce", "--chip", "lab.yaml", "-p", "2", "-b", "1M", "-e", "2M", "-f", "2", "-c", "0"});
  EXPECT_THAT(sweep.err, StartsWith("hcclsim: trust: extrapolated: sizes above 1 MiB ("));
  EXPECT_THAT(sweep.out, testing::Not(HasSubstr("trust")));
}

}  // namespace
}  // namespace hcclsim
