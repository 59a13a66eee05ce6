#include "tools/check/data_check.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include "sim/engine.h"
#include "tools/check/meaning.h"

namespace hcclsim {
namespace {

using hccl::Address;
using hccl::Bytes;
using hccl::Call;
using hccl::DataType;
using hccl::Op;
using hccl::RankId;
using hccl::ReduceOp;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr RankId kAll = OutputRange::kAllRanks;

Call Int8Call(Op op, uint64_t count, std::vector<uint64_t> counts = {}) {
  return {.op = op, .data_type = DataType::INT8, .root = 2, .count = count, .counts = std::move(counts)};
}

TEST(Meaning, OfEachOpForTheMiddleOfThreeRanks) {
  const std::vector<uint64_t> matrix = {1, 2, 3, 4, 0, 6, 7, 8, 9};
  const std::vector<std::pair<Call, std::vector<OutputRange>>> cases = {
      {Int8Call(Op::kAllReduce, 5), {{0, 5, kAll, 0}}},
      {Int8Call(Op::kAllReduce, 0), {}},
      {Int8Call(Op::kReduceScatter, 5), {{0, 5, kAll, 5}}},
      {Int8Call(Op::kReduceScatterV, 0, {3, 4, 5}), {{0, 4, kAll, 3}}},
      {Int8Call(Op::kAllGather, 5), {{0, 5, 0, 0}, {5, 5, 1, 0}, {10, 5, 2, 0}}},
      {Int8Call(Op::kAllGatherV, 0, {3, 0, 5}), {{0, 3, 0, 0}, {3, 5, 2, 0}}},
      {Int8Call(Op::kBroadcast, 5), {{0, 5, 2, 0}}},
      {Int8Call(Op::kReduce, 5), {}},
      {{.op = Op::kReduce, .root = 1, .count = 5}, {{0, 20, kAll, 0}}},
      {Int8Call(Op::kScatter, 5), {{0, 5, 2, 5}}},
      {Int8Call(Op::kAllToAll, 5), {{0, 5, 0, 5}, {5, 5, 1, 5}, {10, 5, 2, 5}}},
      {Int8Call(Op::kAllToAllV, 0, matrix), {{0, 2, 0, 1}, {2, 8, 2, 7}}},
      {Int8Call(Op::kAllToAllVC, 0, matrix), {{0, 2, 0, 1}, {2, 8, 2, 7}}},
      {{.op = Op::kSend, .messages = {{true, 0, 5}}}, {}},
      {{.op = Op::kRecv, .messages = {{false, 2, 5}}}, {{0, 20, 2, 0}}},
      {{.op = Op::kBatchSendRecv, .messages = {{false, 2, 1}, {true, 0, 9}, {false, 0, 2}}},
       {{0, 4, 2, 0}, {4, 8, 0, 0}}},
      {{.op = Op::kBarrier}, {}},
  };
  for (const auto& [call, ranges] : cases) EXPECT_EQ(MeaningOf(call, 1, 3), ranges) << Name(call.op);
}

// Plays a simulation's part, with tasks that the test spells out.
class Stage {
 public:
  static constexpr Address kInput = Address{1} << 48U;
  static constexpr Address kOutput = Address{2} << 48U;
  static constexpr Address kScratch = Address{3} << 48U;

  void Start(const Call& call, RankId ranks) { Start(std::vector<Call>(ranks, call)); }
  void Start(std::vector<Call> calls) {
    calls_ = std::move(calls);
    for (RankId rank = 0; rank < calls_.size(); ++rank) check.OnCallStart(Event(rank));
  }
  void End() {
    for (RankId rank = 0; rank < calls_.size(); ++rank) check.OnCallEnd(Event(rank));
  }

  void Copy(RankId from, Address source, RankId to, Address target, Bytes size,
            hccl::TaskKind kind = hccl::TaskKind::kWrite) {
    const hccl::Reduction reduction{calls_[0].data_type, calls_[0].reduce_op};
    check.OnTask(
        {.task = {.kind = kind, .reduction = reduction, .source = source, .target = target, .size = size},
         .rank = from,
         .peer = to});
  }

  // Reduces the inputs of `sources` in that order, and hands the result to every rank.
  void AllReduce(const std::vector<RankId>& sources) {
    const Bytes size = calls_[0].count * SizeOf(calls_[0].data_type);
    Copy(sources[0], kInput, 0, kScratch, size);
    for (size_t i = 1; i < sources.size(); ++i) {
      Copy(sources[i], kInput, 0, kScratch, size, hccl::TaskKind::kWriteReduce);
    }
    for (RankId rank = 0; rank < calls_.size(); ++rank) Copy(0, kScratch, rank, Event(rank).output, size);
  }

  std::string Message() const { return check.failures().empty() ? "" : check.failures()[0].message; }

  DataCheck check;

 private:
  CallEvent Event(RankId rank) const {
    const auto ranks = static_cast<RankId>(calls_.size());
    const hccl::BufferSizes sizes = BuffersOf(calls_[rank], rank, ranks);
    return {.rank = rank,
            .call = &calls_[rank],
            .index = rank,
            .communicator_size = ranks,
            .input = kInput + sizes.input_offset,
            .output = (sizes.shared ? kInput : kOutput) + sizes.output_offset};
  }

  std::vector<Call> calls_;
};

bool AllReducePasses(const Call& call, RankId ranks, const std::vector<RankId>& sources) {
  Stage stage;
  stage.Start(call, ranks);
  stage.AllReduce(sources);
  stage.End();
  EXPECT_EQ(stage.check.checked_bytes(), ranks * call.count * SizeOf(call.data_type));
  return stage.check.failures().empty();
}

TEST(DataCheck, AnyOrderIsExactAndAMissingRankIsNot) {
  for (const RankId ranks : {2U, 7U, 300U}) {
    std::vector<RankId> backwards;
    for (RankId rank = ranks; rank-- > 0;) backwards.push_back(rank);
    const std::vector<RankId> without_last(backwards.begin() + 1, backwards.end());
    std::vector<RankId> one_twice = backwards;
    one_twice.push_back(1);
    for (uint8_t type = 0; type <= static_cast<uint8_t>(DataType::BFP16); ++type) {
      for (const ReduceOp op : {ReduceOp::SUM, ReduceOp::PROD, ReduceOp::MAX, ReduceOp::MIN}) {
        const Call call{
            .data_type = DataType{type}, .reduce_op = op, .count = ranks, .in_place = type % 2 == 0};
        SCOPED_TRACE(testing::Message() << ranks << " " << Name(call.data_type) << " " << Name(op));
        EXPECT_TRUE(AllReducePasses(call, ranks, backwards));
        EXPECT_FALSE(AllReducePasses(call, ranks, without_last));
        EXPECT_EQ(AllReducePasses(call, ranks, one_twice), op == ReduceOp::MAX || op == ReduceOp::MIN);
      }
    }
  }
}

TEST(DataCheck, NamesTheFirstWrongElementAndAllWrongRanks) {
  Stage stage;
  stage.Start({.data_type = DataType::INT32, .count = 5000}, 3);
  stage.AllReduce({0, 1, 2});
  for (const RankId rank : {1U, 2U}) stage.Copy(1, Stage::kScratch, rank, Stage::kOutput + 12000, 40);
  stage.End();
  ASSERT_EQ(stage.check.failures().size(), 1);
  EXPECT_EQ(stage.check.failures()[0].kind, FailureKind::kWrongResult);
  EXPECT_THAT(stage.check.failures()[0].ranks, ElementsAre(1, 2));
  EXPECT_THAT(stage.Message(),
              AllOf(HasSubstr("element 3000 of rank 1's output holds 2139062143 (as unwritten memory does)"),
                    HasSubstr("should hold")));
}

TEST(DataCheck, FindsAResultThatIsAPowerOfTwoOutOfPlace) {
  for (const Bytes shift : {4U, 4096U, 8192U, 65536U}) {
    Stage stage;
    stage.Start({.count = 40000}, 2);
    stage.AllReduce({0, 1});
    stage.Copy(0, Stage::kScratch + shift, 1, Stage::kOutput, 400);
    stage.End();
    EXPECT_THAT(stage.Message(), HasSubstr("rank 1's output")) << shift;
  }
}

TEST(DataCheck, FindsTheResultOfAnEarlierCall) {
  Stage stage;
  stage.Start({.count = 10}, 2);
  stage.AllReduce({0, 1});
  stage.End();
  EXPECT_THAT(stage.check.failures(), IsEmpty());
  stage.Start({.count = 10}, 2);
  for (const RankId rank : {0U, 1U}) stage.Copy(0, Stage::kScratch, rank, Stage::kOutput, 40);
  stage.End();
  EXPECT_THAT(stage.Message(), HasSubstr("element 0 of rank 0's output"));
}

TEST(DataCheck, FindsASpoiltInput) {
  Stage stage;
  stage.Start({.count = 10}, 2);
  stage.AllReduce({0, 1});
  stage.Copy(0, Stage::kScratch, 1, Stage::kInput + 8, 4);
  stage.End();
  EXPECT_THAT(stage.Message(), HasSubstr("element 2 of rank 1's input"));
}

TEST(DataCheck, GathersInPlaceATypeWithoutArithmetic) {
  for (const bool is_complete : {true, false}) {
    Stage stage;
    stage.Start({.op = Op::kAllGather, .data_type = DataType::HIF8, .count = 999, .in_place = true}, 2);
    stage.Copy(0, Stage::kInput, 1, Stage::kInput, 999);
    stage.Copy(1, Stage::kInput + 999, 0, Stage::kInput + 999, is_complete ? 999 : 998);
    stage.End();
    EXPECT_EQ(stage.check.failures().empty(), is_complete);
    if (!is_complete) {
      EXPECT_THAT(stage.Message(), HasSubstr("element 1997 of rank 0's output holds 0x7f"));
    }
  }
}

TEST(DataCheck, PairsMessagesInOrder) {
  for (const Bytes first : {0U, 20U}) {
    Stage stage;
    stage.Start({{.op = Op::kBatchSendRecv, .messages = {{true, 1, 5}, {true, 1, 0}, {true, 1, 5}}},
                 {.op = Op::kBatchSendRecv, .messages = {{false, 0, 5}, {false, 0, 5}}}});
    stage.Copy(0, Stage::kInput + first, 1, Stage::kOutput, 20);
    stage.Copy(0, Stage::kInput + 20 - first, 1, Stage::kOutput + 20, 20);
    stage.End();
    EXPECT_EQ(stage.check.failures().empty(), first == 0);
  }
}

TEST(DataCheck, RefusesAHugeBufferBeforeFillingIt) {
  Stage stage;
  EXPECT_THROW(stage.Start({.count = uint64_t{1} << 40U}, 2), sim::Unsupported);
}

}  // namespace
}  // namespace hcclsim
