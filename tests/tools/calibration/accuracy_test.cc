#include <gmock/gmock.h>

#include "external_data.h"
#include "tools/calibration/calibration.h"
#include "tools/calibration/fitter.h"
#include "tools/calibration/score.h"
#include "tools/scenario/chip_reader.h"

namespace hcclsim {
namespace {

class Accuracy : public ExternalDataTest {
 protected:
  // The predictions are those of `perf` with its default flags.
  void ExpectTargets(const std::string& chip, const std::string& file, const StatedConditions& conditions,
                     size_t timings) const {
    const Calibration result =
        Calibrate(Field::Literal(chip, "chip"),
                  ReadEvidence({ExternalPath("measured") / file}, conditions, LoadChip(chip)),
                  {.score_only = true, .workers = 2});
    const Score all = ScoreOf(result.measurements, result.before);
    const Score large = ScoreOf(result.measurements, result.before, {.least = kLargeMessage});
    EXPECT_EQ(all.timings, timings);
    EXPECT_LE(all.median, 0.15);
    EXPECT_LE(large.median, 0.05);
    EXPECT_LE(large.p90, 0.15);
  }
};

TEST_F(Accuracy, A2MatchesItsSweep) { ExpectTargets("a2", "a2_sweep.csv", {}, 509); }

TEST_F(Accuracy, A3MatchesItsKernelTimes) {
  StatedConditions conditions{.env = {{"HCCL_OP_EXPANSION_MODE", "AIV"}}};
  conditions.Set("device_time", Field::Literal("true", "the test"));
  ExpectTargets("a3", "a3_kernel.csv", conditions, 384);
}

}  // namespace
}  // namespace hcclsim
