#include "models/memory/arithmetic.h"

#include <fmt/core.h>

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <type_traits>

#include "sim/engine.h"

namespace hcclsim {
namespace {

using hccl::DataType;
using hccl::ReduceOp;

template <typename Visitor>
auto WithElementType(DataType type, Visitor visit) {
  // NOLINTBEGIN(bugprone-branch-clone): the branches differ in their types.
  switch (type) {
    case DataType::INT8:
      return visit(int8_t{});
    case DataType::INT16:
      return visit(int16_t{});
    case DataType::INT32:
      return visit(int32_t{});
    case DataType::INT64:
      return visit(int64_t{});
    case DataType::UINT8:
      return visit(uint8_t{});
    case DataType::UINT16:
      return visit(uint16_t{});
    case DataType::UINT32:
      return visit(uint32_t{});
    case DataType::UINT64:
      return visit(uint64_t{});
    case DataType::FP16:
      return visit(Eigen::half{});
    case DataType::BFP16:
      return visit(Eigen::bfloat16{});
    case DataType::FP32:
      return visit(float{});
    case DataType::FP64:
      return visit(double{});
    default:
      throw sim::Unsupported(fmt::format("real data has no arithmetic for {}", Name(type)));
  }
  // NOLINTEND(bugprone-branch-clone)
}

// Integers are combined as unsigned ones, for which wrapping around is defined.
template <typename Operator>
struct Wrapping {
  template <typename T>
  T operator()(T left, T right) const {
    if constexpr (std::is_integral_v<T>) {
      using Unsigned = std::common_type_t<unsigned, std::make_unsigned_t<T>>;
      return static_cast<T>(Operator{}(static_cast<Unsigned>(left), static_cast<Unsigned>(right)));
    } else {
      return Operator{}(left, right);
    }
  }
};

// A fixed count in local arrays lets the compiler use vector instructions, whatever the alignment.
template <typename T, size_t kCount, typename Operator>
void CombineBlock(std::byte* accumulator, const std::byte* operand, Operator combine) {
  std::array<T, kCount> left;
  std::array<T, kCount> right;
  std::memcpy(static_cast<void*>(left.data()), accumulator, sizeof left);
  std::memcpy(static_cast<void*>(right.data()), operand, sizeof right);
  for (size_t i = 0; i < kCount; ++i) left[i] = combine(left[i], right[i]);
  std::memcpy(accumulator, left.data(), sizeof left);
}

template <typename T, typename Operator>
void Combine(std::span<std::byte> accumulator, std::span<const std::byte> operand, Operator combine) {
  constexpr size_t kBlockBytes = 32;
  size_t at = 0;
  for (; at + kBlockBytes <= operand.size(); at += kBlockBytes) {
    CombineBlock<T, kBlockBytes / sizeof(T)>(&accumulator[at], &operand[at], combine);
  }
  for (; at + sizeof(T) <= operand.size(); at += sizeof(T)) {
    CombineBlock<T, 1>(&accumulator[at], &operand[at], combine);
  }
}

}  // namespace

void ReduceElements(hccl::Reduction reduction, std::span<std::byte> accumulator,
                    std::span<const std::byte> operand) {
  WithElementType(reduction.type, [&]<typename T>(T) {
    switch (reduction.op) {
      case ReduceOp::SUM:
        return Combine<T>(accumulator, operand, Wrapping<std::plus<>>{});
      case ReduceOp::PROD:
        return Combine<T>(accumulator, operand, Wrapping<std::multiplies<>>{});
      case ReduceOp::MAX:
        return Combine<T>(accumulator, operand, [](T left, T right) { return left < right ? right : left; });
      case ReduceOp::MIN:
        return Combine<T>(accumulator, operand, [](T left, T right) { return right < left ? right : left; });
      default:
        throw sim::Unsupported(fmt::format("real data has no arithmetic for {}", Name(reduction.op)));
    }
  });
}

ExactIntegers ExactIntegersOf(DataType type) {
  return WithElementType(type, []<typename T>(T) {
    using Limits = std::numeric_limits<T>;
    return ExactIntegers{.limit = (int64_t{1} << std::min(int{Limits::digits}, 62)) - 1,
                         .is_signed = Limits::is_signed};
  });
}

void StoreInteger(DataType type, int64_t value, std::byte* element) {
  WithElementType(type, [&]<typename T>(T) {
    const auto stored = static_cast<T>(value);
    std::memcpy(element, &stored, sizeof stored);
  });
}

FloatRange FloatRangeOf(DataType type) {
  return WithElementType(type, []<typename T>(T) {
    using Limits = std::numeric_limits<T>;
    return FloatRange{.roundoff = std::ldexp(1.0, -Limits::digits),
                      .smallest = static_cast<double>(Limits::denorm_min()),
                      .largest = static_cast<double>(Limits::max())};
  });
}

void StoreReal(DataType type, double value, std::byte* element) {
  WithElementType(type, [&]<typename T>(T) {
    const auto stored = static_cast<T>(value);
    std::memcpy(element, &stored, sizeof stored);
  });
}

double LoadReal(DataType type, const std::byte* element) {
  return WithElementType(type, [&]<typename T>(T value) {
    std::memcpy(static_cast<void*>(&value), element, sizeof value);
    return static_cast<double>(value);
  });
}

std::string FormatElement(DataType type, const std::byte* element) {
  return WithElementType(type, [&]<typename T>(T value) {
    std::memcpy(static_cast<void*>(&value), element, sizeof value);
    using Printed = std::conditional_t<std::is_arithmetic_v<T>, T, float>;
    return fmt::format("{}", static_cast<Printed>(value));
  });
}

}  // namespace hcclsim
