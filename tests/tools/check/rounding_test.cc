#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "hccl_core/plugin.h"
#include "refusal.h"
#include "tools/check/rounding_check.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

RoundingReport RoundingOf(const std::string& step, const std::string& env = "") {
  const Result result =
      RunScenario(ScenarioOf("{chip: a2, env: {" + env + "}, workload: [{op: all_reduce, " + step + "}]}"),
                  {.data = true});
  for (const Failure& error : result.errors) ADD_FAILURE() << error.message;
  return result.ops[0].rounding.value();
}

// bf16 has 8 digits: 256 + 1 rounds to 256, and 7 + 256 to 264.
TEST(Rounding, TheOrderOfASumShows) {
  const std::string step = "dtype: bf16, count: 4096, values: ";
  const std::string large_first = step + "[256, 1, 1, 1, 1, 1, 1, 1]";
  const RoundingReport first = RoundingOf(large_first, "HCCL_DETERMINISTIC: strict");
  EXPECT_EQ(std::tuple(first.result_min, first.result_max, first.exact, first.max_error),
            std::tuple(256, 256, 263, 7));
  const RoundingReport last = RoundingOf(step + "[1, 1, 1, 1, 1, 1, 1, 256]", "HCCL_DETERMINISTIC: strict");
  EXPECT_EQ(std::pair(last.result_min, last.result_max), std::pair(264.0, 264.0));
  const RoundingReport ring = RoundingOf(large_first + ", algorithm: ring");
  EXPECT_EQ(std::pair(ring.result_min, ring.result_max), std::pair(256.0, 264.0));
}

TEST(Rounding, StrictResultsDoNotDependOnTheBuffersSize) {
  const auto digest = [](const std::string& more, const std::string& env) {
    return RoundingOf("dtype: fp16, bytes: 1200K" + more, env).digest;
  };
  EXPECT_EQ(digest("", "HCCL_DETERMINISTIC: strict"),
            digest("", "HCCL_DETERMINISTIC: strict, HCCL_BUFFSIZE: 1"));
  EXPECT_NE(digest(", algorithm: ring", ""), digest(", algorithm: ring", "HCCL_BUFFSIZE: 1"));
}

TEST(Rounding, RandomInputsRoundWithinTheBoundOfTheirType) {
  for (const auto& [type, digits] : {std::pair("bf16", 8), std::pair("fp16", 11), std::pair("fp32", 24)}) {
    const RoundingReport sum = RoundingOf(std::string("count: 2000, dtype: ") + type);
    EXPECT_GT(sum.max_error, std::ldexp(1, -digits)) << type;
    EXPECT_LT(sum.max_error, 7 * 8 * std::ldexp(1, -digits)) << type;
  }
  EXPECT_GT(RoundingOf("count: 2000, reduce: prod").max_error, 0);
  EXPECT_EQ(RoundingOf("count: 2000, reduce: max").max_error, 0);
  EXPECT_TRUE(std::isinf(RoundingOf("count: 8, dtype: fp16, values: 60000").max_error));
}

TEST(Rounding, AWrongResultIsNoRounding) {
  const Scenario scenario = ScenarioOf("{chip: a2, workload: [{op: all_reduce, count: 8, algorithm: own}]}");
  scenario.catalog->Add(hccl::Program{
      .name = "own", .ops = {hccl::Op::kAllReduce}, .fill = [](const hccl::Caller&, hccl::InsQueue& master) {
        master.Append(std::make_unique<hccl::InsLocalCopy>(hccl::DataSlice(hccl::BufferType::INPUT, 0, 32),
                                                           hccl::DataSlice(hccl::BufferType::OUTPUT, 0, 32)));
      }});
  RoundingCheck rounding(1);
  EXPECT_EQ(RunScenario(scenario, {.data = true}, {&rounding}).errors.at(0).kind, FailureKind::kWrongResult);
  EXPECT_THAT(rounding.failures().at(0).message, testing::HasSubstr("no rounding"));
}

TEST(Rounding, BadValuesAreRefused) {
  const auto refusal = [](const std::string& step) {
    return RefusalOf([&] { RoundingOf("count: 8, " + step); });
  };
  EXPECT_THAT(refusal("values: [1, 2]"), testing::HasSubstr("has 2 values; expected 8"));
  EXPECT_THAT(refusal("values: 1, dtype: int32"), testing::HasSubstr("floating-point"));
}

}  // namespace
}  // namespace hcclsim
