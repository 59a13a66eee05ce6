#pragma once

#include <optional>

#include "hccl_core/instruction/instruction.h"
#include "hccl_core/instruction/operand.h"

// Instructions that concern one stream alone.
namespace hccl {

// Copies or reduces `src` into `dst`.
class LocalMove : public Instruction {
 public:
  void Lower(const Lowering& lowering) const override;

 protected:
  LocalMove(InstructionType type, Operand src, Operand dst, std::optional<Reduction> reduction = std::nullopt)
      : Instruction(type), src_(src), dst_(dst), reduction_(reduction) {}

  std::string DescribeOperands() const final;

  void Run(const Lowering& lowering) const;

  Operand src_;
  Operand dst_;
  std::optional<Reduction> reduction_;
};

class LocalSliceMove : public LocalMove {
 public:
  const DataSlice& GetSrcSlice() const { return std::get<DataSlice>(src_); }
  const DataSlice& GetDstSlice() const { return std::get<DataSlice>(dst_); }

 protected:
  using LocalMove::LocalMove;
};

class InsLocalCopy final : public LocalSliceMove {
 public:
  InsLocalCopy(const DataSlice& src, const DataSlice& dst)
      : LocalSliceMove(InstructionType::LOCAL_COPY, src, dst) {}
};

class InsLocalCopyExtend final : public LocalMove {
 public:
  InsLocalCopyExtend(const DataBuffer& src, const DataBuffer& dst)
      : LocalMove(InstructionType::LOCAL_COPY_EXTEND, src, dst) {}

  const DataBuffer& GetSrcBuffer() const { return std::get<DataBuffer>(src_); }
  const DataBuffer& GetDstBuffer() const { return std::get<DataBuffer>(dst_); }
};

template <InstructionType kType>
class LocalReduction final : public LocalSliceMove {
 public:
  LocalReduction(const DataSlice& src, const DataSlice& dst, DataType data_type, ReduceOp reduce_op)
      : LocalSliceMove(kType, src, dst, Reduction{data_type, reduce_op}) {}

  DataType GetDataType() const { return reduction_->type; }
  ReduceOp GetReduceOp() const { return reduction_->op; }
};

// By SDMA, for what the chip reduces inline.
using InsLocalReduce = LocalReduction<InstructionType::LOCAL_REDUCE>;
// In software, for int64, uint64 and fp64.
using InsAicpuReduce = LocalReduction<InstructionType::AICPU_REDUCE>;

// By a compute kernel, for any type. HCCL launches these beside its instructions.
class InsKernelReduce final : public LocalSliceMove {
 public:
  InsKernelReduce(const DataSlice& src, const DataSlice& dst, Reduction reduction)
      : LocalSliceMove(InstructionType::AICPU_REDUCE, src, dst, reduction) {}

  void Lower(const Lowering& lowering) const override { Run(lowering); }
};

class StreamMark : public Instruction {
 public:
  void Lower(const Lowering& lowering) const final;

 protected:
  using Instruction::Instruction;

  std::string DescribeOperands() const final { return ""; }
};

class InsPreStreamSync final : public StreamMark {
 public:
  InsPreStreamSync() : StreamMark(InstructionType::PRE_STREAM_SYNC) {}
};

class InsStreamSync final : public StreamMark {
 public:
  InsStreamSync() : StreamMark(InstructionType::STREAM_SYNC) {}
};

}  // namespace hccl
