#include "hccl_core/instruction/local_instructions.h"

#include <fmt/core.h>

#include "hccl_core/instruction/lowering.h"
#include "hccl_core/types/enum_set.h"
#include "hccl_core/types/errors.h"

namespace hccl {

std::string LocalMove::DescribeOperands() const {
  return fmt::format("src={}, dst={}{}", hccl::Describe(src_), hccl::Describe(dst_),
                     DescribeSuffix(reduction_));
}

void LocalMove::Lower(const Lowering& lowering) const {
  const Reduction reduction = reduction_.value_or(Reduction());
  constexpr EnumSet<DataType> kAicpuTypes = {DataType::INT64, DataType::UINT64, DataType::FP64};
  if (GetType() == InstructionType::AICPU_REDUCE &&
      (!kAicpuTypes.Contains(reduction.type) || reduction.op == ReduceOp::EQUAL)) {
    throw NotSupportException("the AI CPU takes the sum, prod, max or min of int64, uint64 or fp64");
  }
  Run(lowering);
}

void LocalMove::Run(const Lowering& lowering) const {
  if (SizeOf(src_) != SizeOf(dst_)) throw InvalidParamsException("the sizes of src and dst differ");
  lowering.Run({.type = GetType(),
                .source = lowering.LocalAddress(src_),
                .target = lowering.LocalAddress(dst_),
                .size = SizeOf(src_),
                .reduction = reduction_.value_or(Reduction())});
}

void StreamMark::Lower(const Lowering& lowering) const { lowering.Run({.type = GetType()}); }

}  // namespace hccl
