// The twin's transfers against those that a profiler recorded on real machines.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <tuple>

#include "external_data.h"
#include "test_job.h"
#include "tools/scenario/chip_reader.h"

namespace hcclsim {
namespace {

// Whether it reduces, the peer, and the bytes.
using Transfer = std::tuple<bool, hccl::RankId, hccl::Bytes>;

class ProfiledTasks : public ExternalDataTest {
 protected:
  // Rank 0's transfers with peers, of at least `least` bytes.
  std::vector<Transfer> Recorded(const std::string& file, hccl::Bytes least) {
    const auto profile = nlohmann::json::parse(std::ifstream(ExternalPath("measured/raw/" + file)));
    std::vector<Transfer> transfers;
    for (const auto& event : profile.is_array() ? profile : profile["traceEvents"]) {
      const auto args = event.value("args", nlohmann::json::object());
      const std::string link = args.value("link type", "");
      if ((link != "HCCS" && link != "PCIE") || args["size(Byte)"] < least) continue;
      transfers.emplace_back(event["name"] == "Reduce_Inline", args["dst rank"], args["size(Byte)"]);
    }
    return transfers;
  }

  static std::vector<Transfer> Simulated(const char* chip, uint64_t count,
                                         const hccl::Settings& settings = {}) {
    TestJob job(ClusterOf(LoadChip(chip), {{8}}), settings);
    job.Everyone({.count = count}).Time();
    std::vector<Transfer> transfers;
    for (const TaskEvent& event : job.transfers) {
      if (event.rank == 0) transfers.emplace_back(Reduces(event.task.kind), event.peer, event.task.size);
    }
    return transfers;
  }
};

TEST_F(ProfiledTasks, A2AllReduceMakesTheSameTransfers) {
  const std::vector<Transfer> recorded = Recorded("msprof_a2_8p_allreduce_tasks.json", 16 * hccl::kMiB);
  ASSERT_EQ(recorded.size(), 14U);
  EXPECT_THAT(Simulated("a2", 37'752'832), testing::UnorderedElementsAreArray(recorded));
}

TEST_F(ProfiledTasks, The910sFourRingsMakeTheSameTransfers) {
  // The job ran as a graph, which is not cut into staging rounds. Its rings' parts differ by one alignment
  // step.
  std::vector<Transfer> simulated = Simulated("910", 224'738'304 / 4, {.buffer_size = 256 * hccl::kMiB});
  std::vector<Transfer> recorded = Recorded("msprof_910_8p_allreduce_tasks.json", hccl::kMiB);
  ASSERT_EQ(recorded.size(), 56U);
  for (std::vector<Transfer>* transfers : {&simulated, &recorded}) {
    for (Transfer& transfer : *transfers) std::get<2>(transfer) /= hccl::kKiB;
  }
  EXPECT_THAT(simulated, testing::UnorderedElementsAreArray(recorded));
}

}  // namespace
}  // namespace hcclsim
