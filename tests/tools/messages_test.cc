// Send, recv and batch_send_recv on real bytes, and calls of extreme sizes, on every chip.
#include "sim/random.h"
#include "test_job.h"
#include "tools/check/data_check.h"
#include "tools/scenario/chip_reader.h"

namespace hcclsim {
namespace {

using hccl::Call;
using hccl::Op;

class Messages : public testing::TestWithParam<const char*> {
 protected:
  static void ExpectDelivered(TestJob& job, hccl::Bytes bytes) {
    DataCheck check;
    job.simulation.Observe(check);
    job.Time();
    for (const Failure& failure : check.failures()) ADD_FAILURE() << failure.message;
    EXPECT_EQ(check.checked_bytes(), bytes);
  }

  // With more ranks than a batch has slots, and links of every kind.
  ClusterSpec cluster_ = ClusterOf(LoadChip(GetParam()), {{8, 8}, {8}});
  // Small enough for a message to take several rounds.
  hccl::Settings settings_{.buffer_size = 32 * hccl::kKiB, .queue_pairs = 2, .multi_qp_threshold = 512};
};

TEST_P(Messages, SendsMeetTheirReceivesInOrder) {
  TestJob job(cluster_, settings_);
  hccl::Bytes bytes = 0;
  for (const hccl::RankId peer : {1U, 5U, 9U, 23U}) {
    for (const uint64_t count : {1U, 20'001U, 0U, 77U}) {
      job.simulation.Enqueue(
          {0}, job.world,
          std::make_shared<const Call>(Call{.op = Op::kSend, .messages = {{true, peer, count}}}));
      job.simulation.Enqueue(
          {peer}, job.world,
          std::make_shared<const Call>(Call{.op = Op::kRecv, .messages = {{false, 0, count}}}));
      bytes += 4 * count;
    }
  }
  ExpectDelivered(job, bytes);
}

TEST_P(Messages, BatchesDeliverEveryMessage) {
  sim::Random random(7);
  TestJob job(cluster_, settings_);
  hccl::Bytes bytes = 0;
  for (int batch = 0; batch < 3; ++batch) {
    std::vector<TestJob::Message> messages = {{3, 3, 100},  {3, 3, 5000}, {0, 20, 9000},
                                              {0, 1, 9000}, {0, 20, 1},   {20, 0, 0}};
    for (int i = 0; i < 200; ++i)
      messages.push_back({random.Below(24), random.Below(24), random.Below(5000)});
    for (const TestJob::Message& message : messages) bytes += message.count;
    job.Batch(messages);
  }
  ExpectDelivered(job, bytes);
}

TEST_P(Messages, ZeroCountsReachNoDevice) {
  TestJob job(cluster_, {}, {.host_time = false});
  for (const Op op :
       {Op::kAllReduce, Op::kAllGather, Op::kScatter, Op::kAllToAll, Op::kAllToAllV, Op::kBatchSendRecv})
    job.Everyone({.op = op});
  EXPECT_EQ(job.Time(), 0);
  EXPECT_EQ(job.outcome.tasks, 0U);
}

TEST_P(Messages, SizesPastFourGibibytesMoveWhole) {
  constexpr hccl::Bytes kSize = (10 * hccl::kGiB) + 4;
  for (const Shape& shape : {Servers(1, 2), Servers(1, 1, 2)}) {
    const ClusterSpec cluster = ClusterOf(cluster_.chip, shape);
    TestJob job(cluster, {.buffer_size = 16 * hccl::kGiB});
    job.Everyone({.count = kSize / 4, .algorithm = {"ring"}}).Batch({{0, 1, kSize}}).Time();
    EXPECT_EQ(job.BytesMoved(), 3 * kSize);
    for (const TaskEvent& event : job.transfers) {
      const hccl::Bytes largest = (hccl::IsRdma(event.task.kind) ? 2 : 4) * hccl::kGiB;
      EXPECT_TRUE(event.task.size <= largest || cluster.chip.name == "ideal") << event.task.size;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Chips, Messages, testing::Values("ideal", "910", "a2", "a3", "950"),
                         [](const auto& chip) { return std::string(chip.param); });

}  // namespace
}  // namespace hcclsim
