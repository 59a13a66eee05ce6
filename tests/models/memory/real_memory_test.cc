#include "models/memory/real_memory.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include "hccl_core/types/errors.h"
#include "models/memory/arithmetic.h"
#include "sim/engine.h"

namespace hcclsim {
namespace {

using hccl::Address;
using hccl::DataType;
using hccl::ReduceOp;
using hccl::TaskKind;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Address kFirst = Address{1} << 48U;
constexpr Address kSecond = Address{2} << 48U;

// 37 elements cover the vector loop and its tail.
template <typename T>
T Reduced(DataType type, ReduceOp op, T left, T right) {
  std::vector<T> accumulator(37, left);
  const std::vector<T> operand(37, right);
  ReduceElements({type, op}, std::as_writable_bytes(std::span(accumulator)),
                 std::as_bytes(std::span(operand)));
  EXPECT_EQ(accumulator.front(), accumulator.back());
  return accumulator.front();
}

TEST(Arithmetic, IntegersWrapAround) {
  EXPECT_EQ(Reduced<int8_t>(DataType::INT8, ReduceOp::SUM, 127, 2), -127);
  EXPECT_EQ(Reduced<uint16_t>(DataType::UINT16, ReduceOp::PROD, 65535, 65535), 1);
  EXPECT_EQ(Reduced<int32_t>(DataType::INT32, ReduceOp::PROD, 65536, 32768), INT32_MIN);
  EXPECT_EQ(Reduced<int64_t>(DataType::INT64, ReduceOp::SUM, INT64_MAX, 1), INT64_MIN);
}

TEST(Arithmetic, ComparesByTheTypesSign) {
  EXPECT_EQ(Reduced<uint8_t>(DataType::INT8, ReduceOp::MAX, 0xFF, 1), 1);
  EXPECT_EQ(Reduced<uint8_t>(DataType::UINT8, ReduceOp::MAX, 0xFF, 1), 0xFF);
  EXPECT_EQ(Reduced<uint64_t>(DataType::UINT64, ReduceOp::MIN, UINT64_MAX, 1), 1);
  EXPECT_EQ(Reduced<double>(DataType::FP64, ReduceOp::MIN, 1.5, -2.5), -2.5);
  EXPECT_EQ(Reduced<uint16_t>(DataType::FP16, ReduceOp::MAX, 0xC000, 0xBC00), 0xBC00);  // -2 and -1
}

TEST(Arithmetic, HalvesRoundToNearestEven) {
  // fp16: 2048 is 0x6800 with a step of 2, 1 is 0x3C00, and 65504 is the largest.
  EXPECT_EQ(Reduced<uint16_t>(DataType::FP16, ReduceOp::SUM, 0x6800, 0x3C00), 0x6800);
  EXPECT_EQ(Reduced<uint16_t>(DataType::FP16, ReduceOp::SUM, 0x6801, 0x3C00), 0x6802);
  EXPECT_EQ(Reduced<uint16_t>(DataType::FP16, ReduceOp::SUM, 0x7BFF, 0x7BFF), 0x7C00);
  // bf16: 256 is 0x4380 with a step of 2, 1 is 0x3F80, 7 is 0x40E0, and 263 rounds to 264.
  EXPECT_EQ(Reduced<uint16_t>(DataType::BFP16, ReduceOp::SUM, 0x4380, 0x3F80), 0x4380);
  EXPECT_EQ(Reduced<uint16_t>(DataType::BFP16, ReduceOp::SUM, 0x40E0, 0x4380), 0x4384);
  EXPECT_EQ(Reduced<float>(DataType::FP32, ReduceOp::SUM, 0x1p24F, 1), 0x1p24F);
}

TEST(Arithmetic, RefusesByNameWhatItLacks) {
  EXPECT_THAT([] { Reduced<uint8_t>(DataType::HIF8, ReduceOp::SUM, 1, 1); },
              ThrowsMessage<sim::Unsupported>(HasSubstr("hif8")));
  EXPECT_THAT([] { Reduced<uint8_t>(DataType::INT8, ReduceOp::EQUAL, 1, 1); },
              ThrowsMessage<sim::Unsupported>(HasSubstr("equal")));
}

void Store(RealMemory& memory, hccl::RankId rank, Address address, const std::vector<int32_t>& values) {
  memory.Write(rank, address, std::as_bytes(std::span(values)));
}

std::vector<int32_t> Load(const RealMemory& memory, hccl::RankId rank, Address address, size_t count) {
  std::vector<int32_t> values(count);
  memory.Read(rank, address, std::as_writable_bytes(std::span(values)));
  return values;
}

// Rank 0 runs it with rank 1.
TaskEvent Move(TaskKind kind, Address source, Address target, hccl::Bytes size, bool on_nic = false) {
  return {.task = {.kind = kind,
                   .reduction = {DataType::INT32},
                   .source = source,
                   .target = target,
                   .size = size},
          .on_nic = on_nic,
          .peer = 1};
}

constexpr int32_t kPoison = 0x7F7F7F7F;

TEST(RealMemory, IsSparseAndPoisoned) {
  RealMemory memory;
  const Address far = kFirst + (Address{1} << 47U);
  Store(memory, 3, kFirst, {1});
  Store(memory, 3, far, {2});
  EXPECT_THAT(Load(memory, 3, kFirst, 2), ElementsAre(1, kPoison));
  EXPECT_THAT(Load(memory, 3, far - 4, 2), ElementsAre(kPoison, 2));
  EXPECT_THAT(Load(memory, 4, kFirst, 1), ElementsAre(kPoison));
  EXPECT_EQ(memory.held(), 8 * hccl::kKiB);
}

TEST(RealMemory, ReadsFromThePeerAndWritesToIt) {
  RealMemory memory;
  Store(memory, 0, kFirst, {10});
  Store(memory, 1, kFirst, {11});
  memory.OnTask(Move(TaskKind::kRead, kFirst, kSecond, 4));
  memory.OnTask(Move(TaskKind::kWriteReduce, kFirst, kFirst, 4));
  EXPECT_THAT(Load(memory, 0, kSecond, 1), ElementsAre(11));
  EXPECT_THAT(Load(memory, 1, kFirst, 1), ElementsAre(21));
}

TEST(RealMemory, RdmaMovesOnTheNicNotAtTheDoorbell) {
  RealMemory memory;
  Store(memory, 0, kFirst, {10});
  memory.OnTask(Move(TaskKind::kRdmaWrite, kFirst, kFirst, 4));
  EXPECT_THAT(Load(memory, 1, kFirst, 1), ElementsAre(kPoison));
  memory.OnTask(Move(TaskKind::kRdmaWrite, kFirst, kFirst, 4, /*on_nic=*/true));
  EXPECT_THAT(Load(memory, 1, kFirst, 1), ElementsAre(10));
}

TEST(RealMemory, ReducesElementsThatLieAcrossPages) {
  RealMemory memory;
  Store(memory, 0, kFirst + 1, std::vector<int32_t>(5000, 0x00FFFFFF));
  Store(memory, 1, kFirst + 4094, std::vector<int32_t>(5000, 1));
  memory.OnTask(Move(TaskKind::kWriteReduce, kFirst + 1, kFirst + 4094, 20000));
  EXPECT_THAT(Load(memory, 1, kFirst + 4094, 5000), Each(0x01000000));
  EXPECT_THROW(memory.OnTask(Move(TaskKind::kWriteReduce, kFirst, kFirst, 6)), hccl::InvalidParamsException);
}

TEST(RealMemory, FreesOnlyTheBuffersOfTheCall) {
  RealMemory memory;
  Store(memory, 0, kFirst, {1});
  Store(memory, 0, kSecond, {2});
  Store(memory, 1, kFirst, {3});
  memory.OnCallEnd({.input = kFirst});
  EXPECT_THAT(Load(memory, 0, kFirst, 1), ElementsAre(kPoison));
  EXPECT_THAT(Load(memory, 0, kSecond, 1), ElementsAre(2));
  EXPECT_EQ(memory.held(), 8 * hccl::kKiB);
}

TEST(RealMemory, RefusesToPassItsLimit) {
  RealMemory memory(8 * hccl::kKiB);
  Store(memory, 0, kFirst, std::vector<int32_t>(2048));
  EXPECT_THAT([&] { Store(memory, 1, kFirst, {1}); },
              ThrowsMessage<sim::Unsupported>(HasSubstr("8192 bytes")));
}

}  // namespace
}  // namespace hcclsim
