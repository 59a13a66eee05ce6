#include <gmock/gmock.h>

#include "hccl_core/types/errors.h"
#include "instruction/fake_job.h"

namespace hccl {
namespace {

using enum BufferType;
using enum TaskKind;
using testing::ElementsAre;
using testing::HasSubstr;
using Kinds = std::vector<TaskKind>;

constexpr DataSlice kInput(INPUT, 0, 16);
constexpr DataSlice kScratch(SCRATCH, 0, 16);
constexpr DataType kInt32 = DataType::INT32;
constexpr ReduceOp kSum = ReduceOp::SUM;

Kinds KindsOf(TaskQueue queue) {
  Kinds kinds;
  for (; !queue.empty(); queue.Pop()) kinds.push_back(queue.front().kind);
  return kinds;
}

// Each moves between the input of rank 0 and the scratch buffer of rank 1.
struct Move {
  std::string name;
  void (*add)(FakeJob&);
  TaskKind direct;
  TaskKind queued;
};

template <typename Ins, auto... kOperands>
void BySlice(FakeJob& job) {
  job.Add<Ins>(0, 1, kInput, kScratch, kOperands...);
}

template <typename Ins, auto... kOperands>
void ByAddress(FakeJob& job) {
  job.Add<Ins>(0, 1, job.Buffer(0, INPUT), job.Buffer(1, SCRATCH), kOperands...);
}

template <typename Ins>
void OneSided(FakeJob& job) {
  job.Add<Ins>(0, 1, std::vector{RmaBufSliceLite(job.Buffer(0, INPUT).GetAddr(), 16, 1, 2)},
               std::vector{RmtRmaBufSliceLite(job.Buffer(1, SCRATCH).GetAddr(), 16, 3, 4, 5, 6)});
}

std::vector<Move> Moves() {
  return {
      {"Read", BySlice<InsRead>, kRead, kRdmaRead},
      {"ReadExtend", ByAddress<InsReadExtend>, kRead, kRdmaRead},
      {"BatchOneSidedRead", OneSided<InsBatchOneSidedRead>, kRead, kRdmaRead},
      {"ReadReduce", BySlice<InsReadReduce, kInt32, kSum>, kReadReduce, kRdmaReadReduce},
      {"ReadReduceExtend", ByAddress<InsReadReduceExtend, kInt32, kSum>, kReadReduce, kRdmaReadReduce},
      {"Write", BySlice<InsWrite>, kWrite, kRdmaWrite},
      {"WriteExtend", ByAddress<InsWriteExtend>, kWrite, kRdmaWrite},
      {"BatchOneSidedWrite", OneSided<InsBatchOneSidedWrite>, kWrite, kRdmaWrite},
      {"WriteReduce", BySlice<InsWriteReduce, kInt32, kSum>, kWriteReduce, kRdmaWriteReduce},
      {"WriteReduceExtend", ByAddress<InsWriteReduceExtend, kInt32, kSum>, kWriteReduce, kRdmaWriteReduce},
      {"WriteWithFin", BySlice<InsWriteWithFin>, kWrite, kRdmaWrite},
      {"WriteWithFinExtend", ByAddress<InsWriteWithFinExtend>, kWrite, kRdmaWrite},
      {"WriteReduceWithFin", BySlice<InsWriteReduceWithFin, kInt32, kSum>, kWriteReduce, kRdmaWriteReduce},
      {"WriteReduceWithFinExtend", ByAddress<InsWriteReduceWithFinExtend, kInt32, kSum>, kWriteReduce,
       kRdmaWriteReduce},
  };
}

class OnEachPath : public testing::TestWithParam<Path> {
 protected:
  static TaskKind Record() { return GetParam() == Path::kRdma ? kRdmaRecord : kPeerRecord; }
};

INSTANTIATE_TEST_SUITE_P(Links, OnEachPath, testing::Values(Path::kP2P, Path::kRdma, Path::kUb));

TEST_P(OnEachPath, EveryTransferLowersAndMovesItsBytes) {
  const std::vector<int32_t> local = {1, 2, 3, 4};
  const std::vector<int32_t> remote = {111, 112, 113, 114};
  const std::vector<int32_t> sum = {112, 114, 116, 118};
  for (const auto& [name, add, direct, queued] : Moves()) {
    SCOPED_TRACE(name);
    FakeJob job(GetParam());
    add(job);
    EXPECT_THAT(job.queue(0).First()->Describe(), testing::StartsWith("Ins" + name + "[rank=1, link="));
    Kinds expected = {GetParam() == Path::kRdma ? queued : direct};
    if (name.find("WithFin") != std::string::npos) {
      if (GetParam() == Path::kP2P) {
        EXPECT_THROW(job.Submit(0), NotSupportException);
        continue;
      }
      expected.push_back(Record());
      job.Add<InsWaitFin>(1, 0);
    }
    job.Submit(0);
    EXPECT_EQ(KindsOf(job.tasks(0)[0]), expected);
    EXPECT_TRUE(job.Run());
    EXPECT_EQ(job.Values(0, INPUT), direct == kRead ? remote : direct == kReadReduce ? sum : local);
    EXPECT_EQ(job.Values(1, SCRATCH), direct == kWrite ? local : direct == kWriteReduce ? sum : remote);
  }
}

TEST_P(OnEachPath, EachPostReleasesOnlyItsOwnWait) {
  using Add = void (FakeJob::*)(RankId, RankId);
  const std::vector<Add> posts = {&FakeJob::Add<InsPostReady>, &FakeJob::Add<InsPostFin>,
                                  &FakeJob::Add<InsPostFinAck>};
  const std::vector<Add> waits = {&FakeJob::Add<InsWaitReady>, &FakeJob::Add<InsWaitFin>,
                                  &FakeJob::Add<InsWaitFinAck>};
  const std::vector<std::string> names = {"Ready[", "Fin[", "FinAck["};
  for (size_t post = 0; post < 3; ++post) {
    for (size_t wait = 0; wait < 3; ++wait) {
      FakeJob job(GetParam());
      (job.*posts[post])(0, 1);
      (job.*waits[wait])(1, 0);
      EXPECT_THAT(job.queue(0).First()->Describe(), HasSubstr("InsPost" + names[post]));
      EXPECT_THAT(job.queue(1).First()->Describe(), HasSubstr("InsWait" + names[wait]));
      job.Submit(0);
      job.Submit(1);
      EXPECT_THAT(KindsOf(job.tasks(0)[0]), ElementsAre(Record()));
      EXPECT_THAT(KindsOf(job.tasks(1)[0]), ElementsAre(kWait));
      EXPECT_EQ(job.Run(), post == wait);
    }
  }
}

TEST_P(OnEachPath, ASecondRecordBeforeTheWaitIsLost) {
  FakeJob job(GetParam());
  job.Add<InsPostReady>(0, 1);
  job.Add<InsPostReady>(0, 1);
  EXPECT_TRUE(job.Run());
  job.Add<InsWaitReady>(1, 0);
  EXPECT_TRUE(job.Run());
  job.Add<InsWaitReady>(1, 0);
  EXPECT_FALSE(job.Run());
}

TEST_P(OnEachPath, BatchesRunTheirItemsInOrder) {
  FakeJob job(GetParam());
  const LinkData link = job.LinkOf(0, 1);
  auto reads = std::make_unique<InsBatchRead>(1, link);
  reads->PushReadIns(std::make_unique<InsRead>(1, link, DataSlice(INPUT, 0, 4), DataSlice(SCRATCH, 12, 4)));
  reads->PushReadIns(std::make_unique<InsReadReduce>(1, link, kInput, kScratch, kInt32, kSum));
  auto writes = std::make_unique<InsBatchWrite>(1, link);
  writes->PushWriteIns(std::make_unique<InsWrite>(1, link, kInput, kScratch));
  writes->PushWriteIns(std::make_unique<InsWriteReduce>(1, link, DataSlice(INPUT, 4, 4),
                                                        DataSlice(SCRATCH, 0, 4), kInt32, kSum));
  EXPECT_THAT(reads->Describe(), testing::MatchesRegex("InsBatchRead.rank=1, .*, items=2."));
  EXPECT_THAT(writes->Describe(), HasSubstr("InsBatchWrite["));
  job.queue(0).Append(std::move(reads));
  job.queue(0).Append(std::move(writes));
  EXPECT_TRUE(job.Run());
  EXPECT_THAT(job.Values(0, INPUT), ElementsAre(114 + 111, 114, 116, 118));
  EXPECT_THAT(job.Values(1, SCRATCH), ElementsAre(114 + 111 + 114, 114, 116, 118));
}

TEST(LinkInstructions, KeepTheirOperands) {
  const LinkData link(BasePortType(PortDeploymentType::DEV_NET, ConnectProtoType::UB), 4, 7, 0, 1);
  const InsWriteReduceWithFin ins(7, link, kInput, kScratch, DataType::FP16, ReduceOp::MAX,
                                  NotifyType::COUNTER, 8, 5);
  EXPECT_EQ(
      ins.Describe(),
      "InsWriteReduceWithFin[rank=7, link=UB 4.0->7.1, local=input+0:16, remote=scratch+0:16, max of fp16, "
      "counter, value=0x8, topic=5]");
  EXPECT_EQ(std::tuple(ins.GetType(), ins.GetRemoteRank(), *ins.GetLink(), ins.GetLocalSlice(),
                       ins.GetRemoteSlice()),
            std::tuple(InstructionType::WRITE_REDUCE_WITH_FIN, 7, link, kInput, kScratch));
  EXPECT_EQ(std::tuple(ins.GetDataType(), ins.GetReduceOp(), ins.GetNotifyType(), ins.GetBitValue(),
                       ins.GetTopicId()),
            std::tuple(DataType::FP16, ReduceOp::MAX, NotifyType::COUNTER, 8, 5));
  const InsWriteWithFinExtend extend(7, link, {0x100, 8}, {0x200, 8});
  EXPECT_EQ(std::tuple(extend.GetLocalBuffer(), extend.GetRemoteBuffer(), extend.GetBitValue(),
                       extend.GetTopicId()),
            std::tuple(DataBuffer(0x100, 8), DataBuffer(0x200, 8), 0, 0));
  const InsBatchOneSidedRead batch(7, link, {{0x100, 8, 1, 2}}, {{0x200, 8, 3, 4, 5, 6}});
  EXPECT_EQ(batch.GetLocalSlice().at(0).GetLkey(), 1);
  EXPECT_EQ(batch.GetRemoteSlice().at(0).GetRkey(), 3);
}

TEST(LinkInstructions, AGroupFinWaitsForEveryBitOfItsTopic) {
  FakeJob job(Path::kUb);
  auto wait = std::make_unique<InsWaitGroupFin>(9);
  wait->SetValue(0b110);
  wait->Append(job.LinkOf(0, 1));
  EXPECT_EQ(wait->Describe(), "InsWaitGroupFin[value=0x6, topic=9, link=UB 0.0->1.0]");
  EXPECT_EQ(wait->GetLink(), nullptr);
  job.queue(0).Append(std::move(wait));
  job.Add<InsWriteReduceWithFin>(1, 0, kInput, kScratch, kInt32, kSum, NotifyType::COUNTER, 0b010U, 9U);
  job.Add<InsWriteReduceWithFin>(2, 0, kInput, kScratch, kInt32, kSum, NotifyType::COUNTER, 0b100U, 8U);
  EXPECT_FALSE(job.Run());
  job.Add<InsWriteWithFin>(2, 0, DataSlice(INPUT, 0, 0), DataSlice(SCRATCH, 0, 0), NotifyType::COUNTER,
                           0b100U, 9U);
  EXPECT_TRUE(job.Run());
  EXPECT_THAT(job.Values(0, SCRATCH), ElementsAre(313, 316, 319, 322));
}

TEST(LinkInstructions, EachQueuePairCarriesAShareAndAFin) {
  FakeJob job(Path::kRdma, 2);
  job.Add<InsWrite>(0, 1, DataSlice(INPUT, 0, 512), DataSlice(SCRATCH, 0, 512));
  job.Add<InsPostFin>(0, 1);
  job.Add<InsWaitFin>(1, 0);
  job.Submit(0);
  EXPECT_THAT(KindsOf(job.tasks(0)[0]), ElementsAre(kRdmaWrite, kRdmaWrite, kRdmaRecord, kRdmaRecord));
  EXPECT_EQ(job.tasks(0)[0].front().size, 256);
  EXPECT_TRUE(job.Run());
  EXPECT_THAT(job.Values(1, SCRATCH), ElementsAre(1, 2, 3, 4));
}

TEST(LinkInstructions, AnEmptyWriteIsNoTask) {
  FakeJob job(Path::kRdma);
  job.Add<InsWrite>(0, 1, DataSlice(OUTPUT, 0, 0), DataSlice(SCRATCH, 0, 0));
  job.Submit(0);
  EXPECT_TRUE(job.tasks(0)[0].empty());
}

TEST(LinkInstructions, BatchesRefuseTheWrongKind) {
  FakeJob job(Path::kP2P);
  const LinkData link = job.LinkOf(0, 1);
  auto reads = std::make_unique<InsBatchRead>(1, link);
  EXPECT_THROW(reads->PushReadIns(std::make_unique<InsWrite>(1, link, kInput, kScratch)),
               NotSupportException);
  EXPECT_THROW(reads->PushReadIns(nullptr), NullPtrException);
  EXPECT_THROW(InsBatchWrite(1, link).PushWriteIns(std::make_unique<InsRead>(1, link, kInput, kScratch)),
               NotSupportException);
  EXPECT_EQ(reads->Size(), 0);
  reads->PushReadIns(std::make_unique<InsRead>(2, job.LinkOf(0, 2), kInput, kScratch));
  job.queue(0).Append(std::move(reads));
  EXPECT_THROW(job.Submit(0), InvalidParamsException);
}

template <typename Error, typename Ins, typename... Operands>
void ExpectRefusal(Path path, const std::string& message, const Operands&... operands) {
  FakeJob job(path);
  job.Add<Ins>(0, 1, operands...);
  EXPECT_THAT([&] { job.Submit(0); }, testing::ThrowsMessage<Error>(HasSubstr(message)));
}

TEST(LinkInstructions, RefuseWhatCannotRun) {
  using Invalid = InvalidParamsException;
  ExpectRefusal<NotSupportException, InsRead>(Path::kP2P, "differ", kInput, DataSlice(SCRATCH, 0, 8));
  ExpectRefusal<Invalid, InsRead>(Path::kUb, "differ", kInput, DataSlice(SCRATCH, 0, 8));
  ExpectRefusal<Invalid, InsRead>(Path::kP2P, "outside", kInput, DataSlice(SCRATCH, 1020, 16));
  ExpectRefusal<NullPtrException, InsRead>(Path::kP2P, "not shared", kInput, kInput);
  ExpectRefusal<Invalid, InsReadExtend>(Path::kP2P, "no buffer that the peer shares", DataBuffer(8, 8),
                                        DataBuffer(8, 8));
  ExpectRefusal<NullPtrException, InsReadExtend>(Path::kP2P, "address 0", DataBuffer(0, 8), DataBuffer(8, 8));
  ExpectRefusal<Invalid, InsBatchRead>(Path::kP2P, "empty");
  ExpectRefusal<Invalid, InsBatchOneSidedWrite>(Path::kUb, "1 local and 0 remote",
                                                std::vector{RmaBufSliceLite(8, 8, 0, 0)},
                                                std::vector<RmtRmaBufSliceLite>());
  ExpectRefusal<NotSupportException, InsWriteReduce>(Path::kRdma, "inline prod", kInput, kScratch, kInt32,
                                                     ReduceOp::PROD);
  ExpectRefusal<NotSupportException, InsWriteWithFin>(Path::kRdma, "no counter", kInput, kScratch,
                                                      NotifyType::COUNTER, 1U);
  ExpectRefusal<Invalid, InsWriteWithFin>(Path::kUb, "signals nothing", kInput, kScratch,
                                          NotifyType::COUNTER);
}

TEST(LinkInstructions, RefuseALinkThatIsNotTheirs) {
  FakeJob job(Path::kP2P);
  job.queue(0).Append(std::make_unique<InsPostFin>(2, job.LinkOf(0, 1)));
  EXPECT_THROW(job.Submit(0), InvalidParamsException);
  job.queue(0).Append(std::make_unique<InsPostFin>(1, FakeJob(Path::kRdma).LinkOf(0, 1)));
  EXPECT_THROW(job.Submit(0), NullPtrException);
  job.Add<InsWrite>(0, 1, kInput, DataSlice(SCRATCH, 0, 8));
  EXPECT_THROW(job.Submit(0, Expansion::kAiCpu), InvalidParamsException);
}

}  // namespace
}  // namespace hccl
