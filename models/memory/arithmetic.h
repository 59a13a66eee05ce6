#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "hccl_core/types/data_type.h"

// Elements as a device holds them. All of these throw sim::Unsupported for a type or an operator without
// arithmetic here: the 8-bit floats, bf16_sat, int128 and `equal`.
namespace hcclsim {

// Combines each element of `operand` into `accumulator`, which has the same size. Integers wrap around, and
// floats round to the nearest value of their own type, ties to even.
void ReduceElements(hccl::Reduction reduction, std::span<std::byte> accumulator,
                    std::span<const std::byte> operand);

// The type holds every integer from 0 to `limit` exactly, and their negatives if `is_signed`.
struct ExactIntegers {
  int64_t limit = 0;
  bool is_signed = false;
};

ExactIntegers ExactIntegersOf(hccl::DataType type);
void StoreInteger(hccl::DataType type, int64_t value, std::byte* element);

// For floating-point types. One rounding changes a value by at most `roundoff` times it, or by `smallest`.
struct FloatRange {
  double roundoff = 0;
  double smallest = 0;
  double largest = 0;
};

FloatRange FloatRangeOf(hccl::DataType type);
void StoreReal(hccl::DataType type, double value, std::byte* element);
double LoadReal(hccl::DataType type, const std::byte* element);

std::string FormatElement(hccl::DataType type, const std::byte* element);

}  // namespace hcclsim
