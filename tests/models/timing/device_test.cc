#include <map>
#include <set>

#include "hccl_core/instruction/ins_queue.h"
#include "timing/round_chip.h"

namespace hcclsim {
namespace {

using namespace hccl;  // NOLINT(google-build-using-namespace): the instruction set.

constexpr BasePortType kRoce(PortDeploymentType::DEV_NET, ConnectProtoType::RDMA);
constexpr DataSlice kInput(BufferType::INPUT, 0, kMegabyte);
constexpr DataSlice kScratch(BufferType::SCRATCH, 0, kMegabyte);

// Two ranks that run instruction queues.
class Pair : public testing::Test {
 protected:
  template <typename Ins, typename... Operands>
  void Local(Operands... operands) {
    queues_[0]->Append(std::make_unique<Ins>(kInput, kScratch, operands...));
  }
  template <typename Ins, typename... Operands>
  void OnLink(RankId rank, Operands... operands) {
    const LinkData link(port_, rank, 1 - rank, 0, 0);
    queues_[rank]->Append(std::make_unique<Ins>(1 - rank, link, operands...));
  }
  // Each rank's queue has its rank as label.
  TestJob& Queue(const Shape& shape, Duration late = {}) {
    job_ = std::make_unique<TestJob>(ClusterOf(chip_, shape), settings_);
    job_->simulation.EnqueueCompute({1, 0, 2}, late);
    for (const RankId rank : {0U, 1U})
      job_->simulation.EnqueueInstructions({rank, 0, rank}, job_->world, queues_[rank],
                                           {kMegabyte, kMegabyte});
    return *job_;
  }

  ChipProfile chip_ = RoundChip(DevType::DEV_TYPE_910B);
  Settings settings_;
  BasePortType port_{PortDeploymentType::P2P, ConnectProtoType::HCCS};
  std::array<std::shared_ptr<InsQueue>, 2> queues_ = {std::make_shared<InsQueue>(),
                                                      std::make_shared<InsQueue>()};
  std::unique_ptr<TestJob> job_;
};

TEST_F(Pair, SdmaTasksRunInOrderAndPaySetUpLatencyAndBytes) {
  chip_.device = {.sdma_setup = Duration::Microseconds(3),
                  .copy = Bandwidth::GigabytesPerSecond(100),
                  .inline_reduce_efficiency = 0.5};
  chip_.expansion[0].per_task = Duration::Microseconds(4);
  Local<InsLocalCopy>();
  OnLink<InsWrite>(0, kInput, kScratch);
  OnLink<InsReadReduce>(0, kInput, kScratch, DataType::FP32, ReduceOp::SUM);
  Local<InsLocalReduce>(DataType::FP32, ReduceOp::SUM);
  EXPECT_NEAR(Queue({{2}}).Time(), (7 + 10) + (7 + 1 + 100) + (7 + 1 + 200) + (7 + 20), kExact);
  ASSERT_EQ(job_->transfers.size(), 2U);
  EXPECT_EQ(job_->transfers[0].start, Duration::Microseconds(17));
  EXPECT_EQ(job_->transfers[1].start, Duration::Microseconds(125));
}

TEST_F(Pair, AStreamMovesNoFasterThanItsOwnRate) {
  chip_.expansion[0].stream_rate_direct = Bandwidth::GigabytesPerSecond(4);
  OnLink<InsWrite>(0, kInput, kScratch);
  EXPECT_NEAR(Queue({{2}}).Time(), 1 + 250, kExact);
}

TEST_F(Pair, OnlyUnalignedTransfersPayTheOverhead) {
  chip_.device.unaligned_overhead = 0.25;
  OnLink<InsWrite>(0, kInput, kScratch);
  OnLink<InsWrite>(0, kInput, DataSlice(BufferType::SCRATCH, 128, kMegabyte));
  EXPECT_NEAR(Queue({{2}}).Time(), (1 + 100) + (1 + 125), kExact);
}

TEST_F(Pair, ACallLastsUntilItsLastTaskIsExpanded) {
  chip_.expansion[0] = {.expand_per_call = Duration::Microseconds(20),
                        .expand_per_task = Duration::Microseconds(3)};
  for (int i = 0; i < 5; ++i) Local<InsLocalCopy>();
  EXPECT_NEAR(Queue({{2}}).Time(), 20 + (5 * 3), kExact);
}

TEST_F(Pair, AKernelReducesAtItsOwnRate) {
  chip_.device = {.kernel_setup = Duration::Microseconds(5),
                  .kernel_reduce = Bandwidth::GigabytesPerSecond(4)};
  Local<InsAicpuReduce>(DataType::INT64, ReduceOp::SUM);
  EXPECT_NEAR(Queue({{2}}).Time(), 5 + 250, kExact);
}

TEST_F(Pair, AnRdmaWriteFreesItsStreamAndItsNotifyStaysBehindIt) {
  port_ = kRoce;
  chip_.device = {.doorbell = Duration::Microseconds(3), .rdma_efficiency = 0.8};
  OnLink<InsWrite>(0, kInput, kScratch);
  OnLink<InsPostFin>(0);
  OnLink<InsWaitFin>(1);
  EXPECT_NEAR(Queue({{1, 1}}).Time(), 3 + 2 + 50, kExact);
  EXPECT_EQ(job_->outcome.spans[0].end, Duration::Microseconds(6));
}

TEST_F(Pair, QueuePairsEachTakeAtLeastTheThreshold) {
  port_ = kRoce;
  OnLink<InsWrite>(0, kInput, kScratch);
  OnLink<InsPostFin>(0);
  OnLink<InsWaitFin>(1);
  for (const auto& [threshold, used] : std::map<Bytes, size_t>{{kMiB, 1}, {400 * kKiB, 3}, {kKiB, 4}}) {
    settings_ = {.queue_pairs = 4, .multi_qp_threshold = threshold};
    EXPECT_NEAR(Queue({{1, 1}}).Time(), 2 + 40, kExact);
    std::set<ConnectionId> pairs;
    for (const TaskEvent& event : job_->transfers) pairs.insert(event.task.connection);
    EXPECT_EQ(pairs.size(), used);
    EXPECT_EQ(job_->BytesMoved(), kMegabyte);
  }
}

TEST_F(Pair, TwoRecordsCountOnceAndTheSecondWaitTimesOut) {
  chip_.device.remote_notify = Duration::Microseconds(1);
  settings_.exec_timeout_seconds = 7;
  for (int i = 0; i < 2; ++i) {
    OnLink<InsPostReady>(0);
    OnLink<InsWaitReady>(1);
  }
  EXPECT_NEAR(Queue({{2}}).Time(), 2, kExact);
  const Outcome outcome = Queue({{2}}, Duration::Microseconds(10)).simulation.Run();
  ASSERT_FALSE(outcome.failures.empty());
  EXPECT_EQ(outcome.failures[0].code, "EI0002");
  EXPECT_EQ(outcome.time, Duration::Seconds(7) + Duration::Microseconds(10));
}

TEST_F(Pair, ALatePeerFailsOnlyPastTheTimeout) {
  OnLink<InsWaitReady>(0);
  OnLink<InsPostReady>(1);
  settings_.exec_timeout_seconds = 7;
  EXPECT_EQ(Queue({{2}}, Duration::Seconds(6)).Time(), 6e6);
  const Outcome outcome = Queue({{2}}, Duration::Seconds(8)).simulation.Run();
  ASSERT_FALSE(outcome.failures.empty());
  EXPECT_EQ(outcome.failures[0].kind, FailureKind::kTimeout);
  settings_.exec_timeout_seconds = 0;
  EXPECT_EQ(Queue({{2}}, Duration::Seconds(5000)).Time(), 5e9);
}

TEST(Host, LaunchesRunAheadOfTheDevice) {
  // Three calls that each hold the device for 4 + 1 + 100 us.
  const auto time_of = [](int64_t launch, bool host_time) {
    ChipProfile chip = RoundChip(DevType::DEV_TYPE_910B);
    chip.expansion[0] = {.host_per_call = Duration::Microseconds(launch),
                         .call_start = Duration::Microseconds(4)};
    TestJob job(ClusterOf(chip, {{2}}), {}, {.host_time = host_time});
    for (int call = 0; call < 3; ++call) job.Batch({{0, 1, kMegabyte}});
    return job.Time();
  };
  EXPECT_NEAR(time_of(30, true), 30 + (3 * 105), kExact);
  EXPECT_NEAR(time_of(200, true), (3 * 200) + 105, kExact);
  EXPECT_NEAR(time_of(200, false), 3 * 105, kExact);
}

TEST(Host, StreamsOverlap) {
  for (const StreamId stream : {0U, 1U}) {
    TestJob job(ClusterOf(RoundChip(DevType::DEV_TYPE_910B), {{2}}));
    job.simulation.EnqueueCompute({0, stream}, Duration::Microseconds(60));
    EXPECT_NEAR(job.Batch({{0, 1, kMegabyte}}).Time(), stream == 0 ? 161 : 101, kExact);
  }
}

TEST(Wiring, TheFourRingsOfThe910ShareNoLink) {
  TestJob job(ClusterOf(RoundChip(DevType::DEV_TYPE_910, 4), {{8}}));
  // Each of 14 steps moves 128,000 bytes on every link.
  EXPECT_NEAR(job.Everyone({.count = 32 * 128'000 / 4}).Time(), 14 * (1 + 12.8), kExact);
  std::set<std::pair<RankId, RankId>> links;
  for (const TaskEvent& event : job.transfers) {
    links.emplace(event.SourceRank(), event.TargetRank());
    const bool crosses = event.rank / 4 != event.peer / 4;
    EXPECT_EQ(event.link, crosses ? LinkType::kPcie : LinkType::kHccs);
    EXPECT_TRUE(!crosses || event.rank % 4 == event.peer % 4);
  }
  EXPECT_EQ(links.size(), 32U);
}

TEST(Wiring, TheModulesOfA16PBoxMeetOverPcieOrRoce) {
  for (const bool roce : {false, true}) {
    TestJob job(ClusterOf(RoundChip(DevType::DEV_TYPE_910B), {{16}}), {.intra_roce = roce});
    const double time = job.Everyone({.count = 16 * 128'000 / 4, .algorithm = {"mesh", "ring"}}).Time();
    // Over RoCE, each step also waits for a ready, and the last of each pass for its acknowledgement.
    EXPECT_NEAR(time, (2 * (1 + 25.6)) + (2 * (roce ? 6 + 5.12 : 2 + 6.4)), kExact);
    for (const TaskEvent& event : job.transfers)
      EXPECT_EQ(event.link, event.rank / 8 == event.peer / 8 ? LinkType::kHccs
                            : roce                           ? LinkType::kRoce
                                                             : LinkType::kPcie);
  }
}

}  // namespace
}  // namespace hcclsim
