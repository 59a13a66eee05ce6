#include <gmock/gmock.h>

#include "hccl_core/types/errors.h"
#include "instruction/fake_job.h"

namespace hccl {
namespace {

using enum BufferType;
using testing::ElementsAre;

constexpr DataSlice kInput(INPUT, 0, 16);
constexpr DataSlice kScratch(SCRATCH, 0, 16);

template <typename Ins, typename... Operands>
Ins& Add(InsQueue& queue, const Operands&... operands) {
  auto instruction = std::make_unique<Ins>(operands...);
  Ins& added = *instruction;
  queue.Append(std::move(instruction));
  return added;
}

class LocalInstructions : public testing::Test {
 protected:
  InsQueue& master() { return job_.queue(0); }

  // Runs the only instruction of the master, which must be one task of that kind.
  std::vector<int32_t> ScratchAfter(TaskKind kind) {
    job_.Submit(0);
    TaskQueue tasks = job_.tasks(0)[0];
    EXPECT_EQ(tasks.front().kind, kind);
    tasks.Pop();
    EXPECT_TRUE(tasks.empty());
    EXPECT_TRUE(job_.Run());
    return job_.Values(0, SCRATCH);
  }

  FakeJob job_{Path::kUb};
};

TEST_F(LocalInstructions, Copy) {
  const auto& copy = Add<InsLocalCopy>(master(), DataSlice(INPUT, 8, 8), DataSlice(SCRATCH, 4, 8));
  EXPECT_EQ(copy.Describe(), "InsLocalCopy[src=input+8:8, dst=scratch+4:8]");
  EXPECT_EQ(copy.GetSrcSlice(), DataSlice(INPUT, 8, 8));
  EXPECT_EQ(copy.GetLink(), nullptr);
  EXPECT_THAT(ScratchAfter(TaskKind::kLocalCopy), ElementsAre(11, 3, 4, 14));
}

TEST_F(LocalInstructions, CopyByAddress) {
  EXPECT_EQ(InsLocalCopyExtend({0x10, 4}, {0x20, 4}).Describe(),
            "InsLocalCopyExtend[src=0x10:4, dst=0x20:4]");
  Add<InsLocalCopyExtend>(master(), job_.Buffer(0, INPUT), job_.Buffer(0, SCRATCH));
  EXPECT_THAT(ScratchAfter(TaskKind::kLocalCopy), ElementsAre(1, 2, 3, 4));
}

TEST_F(LocalInstructions, ReduceBySdmaAndOnTheAiCpu) {
  EXPECT_EQ(Add<InsLocalReduce>(master(), kInput, kScratch, DataType::INT32, ReduceOp::SUM).Describe(),
            "InsLocalReduce[src=input+0:16, dst=scratch+0:16, sum of int32]");
  EXPECT_THAT(ScratchAfter(TaskKind::kLocalReduce), ElementsAre(12, 14, 16, 18));
  const auto& reduce = Add<InsAicpuReduce>(master(), kInput, kScratch, DataType::INT64, ReduceOp::SUM);
  EXPECT_EQ(reduce.Describe(), "InsAicpuReduce[src=input+0:16, dst=scratch+0:16, sum of int64]");
  EXPECT_EQ(std::tuple(reduce.GetDstSlice(), reduce.GetDataType(), reduce.GetReduceOp()),
            std::tuple(kScratch, DataType::INT64, ReduceOp::SUM));
  EXPECT_THAT(ScratchAfter(TaskKind::kKernelReduce), ElementsAre(13, 16, 19, 22));
}

TEST_F(LocalInstructions, SyncsAndEmptyMovesChangeNothing) {
  EXPECT_EQ(Add<InsPreStreamSync>(master()).Describe(), "InsPreStreamSync[]");
  EXPECT_THAT(ScratchAfter(TaskKind::kSync), ElementsAre(11, 12, 13, 14));
  Add<InsLocalCopy>(master(), DataSlice(INPUT, 0, 0), DataSlice(OUTPUT, 0, 0));
  EXPECT_EQ(Add<InsStreamSync>(master()).Describe(), "InsStreamSync[]");
  EXPECT_THAT(ScratchAfter(TaskKind::kSync), ElementsAre(11, 12, 13, 14));
}

TEST_F(LocalInstructions, RefuseWhatCannotRun) {
  Add<InsLocalReduce>(master(), kInput, kScratch, DataType::INT64, ReduceOp::SUM);
  EXPECT_THROW(job_.Submit(0), InvalidParamsException);
  Add<InsLocalReduce>(master(), kInput, DataSlice(SCRATCH, 0, 8), DataType::INT32, ReduceOp::SUM);
  EXPECT_THROW(job_.Submit(0), InvalidParamsException);
  Add<InsAicpuReduce>(master(), kInput, kScratch, DataType::FP32, ReduceOp::SUM);
  EXPECT_THROW(job_.Submit(0), NotSupportException);
  Add<InsLocalPostTo>(master(), 1U);
  EXPECT_THROW(job_.Submit(0), NullPtrException);
}

TEST_F(LocalInstructions, AFailureNamesItsInstructionAndAddsNoTask) {
  Add<InsLocalCopy>(master(), kInput, kScratch);
  Add<InsLocalCopy>(*master().Fork(), kInput, DataSlice(OUTPUT, 0, 16));
  EXPECT_THAT([&] { job_.Submit(0); },
              testing::ThrowsMessage<NullPtrException>(testing::StartsWith(
                  "queue 1, instruction 0, InsLocalCopy[src=input+0:16, dst=output+0:16]: the output")));
  EXPECT_TRUE(job_.tasks(0)[0].empty());
}

using QueueSignals = LocalInstructions;

// Each queue is delayed where it would win the race if the signal did nothing.
TEST_F(QueueSignals, OrderAMasterAndItsSlave) {
  const std::shared_ptr<InsQueue> slave = master().Fork();
  for (int i = 0; i < 3; ++i) Add<InsStreamSync>(master());
  Add<InsLocalCopy>(master(), kInput, kScratch);
  const auto& post = Add<InsLocalPostTo>(master(), 1U, NotifyType::NORMAL, 4U);
  const auto& wait = Add<InsLocalWaitFrom>(*slave, 0U, NotifyType::NORMAL, 4U);
  for (int i = 0; i < 2; ++i) Add<InsLocalReduce>(*slave, kInput, kScratch, DataType::INT32, ReduceOp::SUM);
  Add<InsLocalPostTo>(*slave, 0U);
  Add<InsLocalWaitFrom>(master(), 1U);
  Add<InsLocalCopy>(master(), kScratch, kInput);
  EXPECT_EQ(post.Describe() + wait.Describe(),
            "InsLocalPostTo[queue=1, topic=4]InsLocalWaitFrom[queue=0, topic=4]");
  EXPECT_EQ(std::tuple(post.GetPostQid(), post.GetWaitQid(), wait.GetPostQid(), wait.GetWaitQid()),
            std::tuple(0, 1, 0, 1));
  EXPECT_TRUE(job_.Run());
  EXPECT_THAT(job_.tasks(0).activated(), ElementsAre(1));
  EXPECT_THAT(job_.Values(0, INPUT), ElementsAre(3, 6, 9, 12));
}

TEST_F(QueueSignals, TopicsAreIndependent) {
  Add<InsLocalWaitFrom>(*master().Fork(), 0U, NotifyType::NORMAL, 1U);
  Add<InsLocalPostTo>(master(), 1U, NotifyType::NORMAL, 2U);
  EXPECT_FALSE(job_.Run());
}

TEST_F(QueueSignals, CountersForkAndJoinSeveralSlaves) {
  for (int i = 0; i < 3; ++i) Add<InsStreamSync>(master());
  Add<InsLocalCopy>(master(), kInput, kScratch);
  auto& fork = Add<InsLocalBcastPost>(master(), 7U);
  auto& join = Add<InsLocalWaitGroup>(master(), 7U);
  Add<InsLocalCopy>(master(), kScratch, kInput);
  for (const int reductions : {1, 4}) {
    const std::shared_ptr<InsQueue> slave = master().Fork();
    fork.Append(slave->GetId());
    join.Append(slave->GetId());
    Add<InsLocalWaitFrom>(*slave, 0U, NotifyType::COUNTER, 7U);
    for (int i = 0; i < reductions; ++i)
      Add<InsLocalReduce>(*slave, kInput, kScratch, DataType::INT32, ReduceOp::SUM);
    Add<InsLocalPostTo>(*slave, 0U, NotifyType::COUNTER, 7U);
  }
  EXPECT_EQ(fork.Describe() + join.Describe(),
            "InsLocalBcastPost[queue=1+2, counter, topic=7]InsLocalWaitGroup[queue=1+2, counter, topic=7]");
  EXPECT_EQ(std::tuple(fork.GetPostQid(), join.GetWaitQid(), *join.Iter()), std::tuple(0, 0, 1));
  EXPECT_TRUE(job_.Run());
  EXPECT_THAT(job_.Values(0, INPUT), ElementsAre(6, 12, 18, 24));
}

TEST_F(QueueSignals, RefuseThemselvesAndWhatACounterCannotHold) {
  EXPECT_THROW(Add<InsLocalPostTo>(master(), 0U), InvalidParamsException);
  EXPECT_THROW(Add<InsLocalWaitFrom>(*master().Fork(), 1U), InvalidParamsException);
  EXPECT_EQ(master().Size(), 0);
  Add<InsLocalWaitGroup>(master()).Append(0);
  EXPECT_THROW(job_.Submit(0), InvalidParamsException);
  Add<InsLocalWaitGroup>(master());
  EXPECT_THROW(job_.Submit(0), InvalidParamsException);
  for (int i = 0; i < 32; ++i) master().Fork();
  Add<InsLocalBcastPost>(master()).Append(32);
  EXPECT_THROW(job_.Submit(0), InvalidParamsException);
}

TEST(InsQueue, KeepsSlavesInstructionsAndLinks) {
  FakeJob job(Path::kP2P);
  InsQueue& master = job.queue(0);
  EXPECT_EQ(master.First(), nullptr);
  EXPECT_THROW(master.Append(nullptr), NullPtrException);
  master.Fork();
  const std::shared_ptr<InsQueue> slave = master.Fork();
  EXPECT_EQ(
      std::tuple(slave->GetId(), slave->IsMaster(), slave->GetMaster().lock().get(), master.SizeOfSlaves()),
      std::tuple(2, false, &master, 2));
  EXPECT_THROW(slave->Fork(), NotSupportException);
  job.Add<InsPostReady>(0, 2);
  Add<InsStreamSync>(master);
  Add<InsWaitFin>(*slave, 1U, job.LinkOf(0, 1));
  Add<InsWaitFin>(*slave, 2U, job.LinkOf(0, 2));
  EXPECT_EQ(std::tuple(master.Size(), master.First()->GetType(), master.Last()->GetType()),
            std::tuple(2, InstructionType::POST_READY, InstructionType::STREAM_SYNC));
  EXPECT_THAT(master.GetUniqueLinks(), ElementsAre(job.LinkOf(0, 2), job.LinkOf(0, 1)));
  while (master.SizeOfSlaves() <= 40) master.Fork();
  EXPECT_THROW(job.Submit(0), NotSupportException);
}

}  // namespace
}  // namespace hccl
