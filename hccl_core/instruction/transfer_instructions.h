#pragma once

#include <optional>
#include <type_traits>

#include "hccl_core/instruction/ins_value.h"
#include "hccl_core/instruction/instruction.h"
#include "hccl_core/instruction/operand.h"

// Instructions that move one range of bytes over a link.
namespace hccl {

class Transfer : public LinkInstruction {
 public:
  void Lower(const Lowering& lowering) const final;

 protected:
  // The signal that follows a write. A counted one adds its bit value to the peer's InsWaitGroupFin.
  struct Fin {
    NotifyType notify_type;
    uint32_t bit_value;
    uint32_t topic;
  };

  Transfer(InstructionType type, RankId remote_rank, const LinkData& link, Operand local, Operand remote,
           std::optional<Reduction> reduction, std::optional<Fin> fin)
      : LinkInstruction(type, remote_rank, link),
        local_(local),
        remote_(remote),
        reduction_(reduction),
        fin_(fin) {}

  std::string DescribeOperands() const final;

  Operand local_;
  Operand remote_;
  std::optional<Reduction> reduction_;
  std::optional<Fin> fin_;
};

// Whether an instruction's name has this part, which says what operands it takes.
constexpr bool NameHas(InstructionType type, std::string_view part) {
  return Name(type).find(part) != std::string_view::npos;
}

template <InstructionType kType>
class TransferOf final : public Transfer {
  static constexpr bool kReduces = NameHas(kType, "Reduce");
  static constexpr bool kHasFin = NameHas(kType, "WithFin");
  static constexpr bool kByAddress = NameHas(kType, "Extend");
  using Place = std::conditional_t<kByAddress, DataBuffer, DataSlice>;

 public:
  TransferOf(RankId remote_rank, const LinkData& link, const Place& local, const Place& remote)
    requires(!kReduces && !kHasFin)
      : Transfer(kType, remote_rank, link, local, remote, std::nullopt, std::nullopt) {}

  TransferOf(RankId remote_rank, const LinkData& link, const Place& local, const Place& remote,
             DataType data_type, ReduceOp reduce_op)
    requires(kReduces && !kHasFin)
      : Transfer(kType, remote_rank, link, local, remote, Reduction{data_type, reduce_op}, std::nullopt) {}

  TransferOf(RankId remote_rank, const LinkData& link, const Place& local, const Place& remote,
             NotifyType notify_type = NotifyType::NORMAL, uint32_t bit_value = 0, uint32_t topic = 0)
    requires(!kReduces && kHasFin)
      : Transfer(kType, remote_rank, link, local, remote, std::nullopt, Fin{notify_type, bit_value, topic}) {}

  TransferOf(RankId remote_rank, const LinkData& link, const Place& local, const Place& remote,
             DataType data_type, ReduceOp reduce_op, NotifyType notify_type = NotifyType::NORMAL,
             uint32_t bit_value = 0, uint32_t topic = 0)
    requires(kReduces && kHasFin)
      : Transfer(kType, remote_rank, link, local, remote, Reduction{data_type, reduce_op},
                 Fin{notify_type, bit_value, topic}) {}

  // clang-format off
  const Place& GetLocalSlice() const requires(!kByAddress) { return std::get<Place>(local_); }
  const Place& GetRemoteSlice() const requires(!kByAddress) { return std::get<Place>(remote_); }
  const Place& GetLocalBuffer() const requires kByAddress { return std::get<Place>(local_); }
  const Place& GetRemoteBuffer() const requires kByAddress { return std::get<Place>(remote_); }
  DataType GetDataType() const requires kReduces { return reduction_->type; }
  ReduceOp GetReduceOp() const requires kReduces { return reduction_->op; }
  NotifyType GetNotifyType() const requires kHasFin { return fin_->notify_type; }
  uint32_t GetBitValue() const requires kHasFin { return fin_->bit_value; }
  uint32_t GetTopicId() const requires kHasFin { return fin_->topic; }
  // clang-format on
};

using InsRead = TransferOf<InstructionType::READ>;
using InsReadReduce = TransferOf<InstructionType::READ_REDUCE>;
using InsWrite = TransferOf<InstructionType::WRITE>;
using InsWriteReduce = TransferOf<InstructionType::WRITE_REDUCE>;
using InsWriteWithFin = TransferOf<InstructionType::WRITE_WITH_FIN>;
using InsWriteReduceWithFin = TransferOf<InstructionType::WRITE_REDUCE_WITH_FIN>;

using InsReadExtend = TransferOf<InstructionType::READ_EXTEND>;
using InsReadReduceExtend = TransferOf<InstructionType::READ_REDUCE_EXTEND>;
using InsWriteExtend = TransferOf<InstructionType::WRITE_EXTEND>;
using InsWriteReduceExtend = TransferOf<InstructionType::WRITE_REDUCE_EXTEND>;
using InsWriteWithFinExtend = TransferOf<InstructionType::WRITE_WITH_FIN_EXTEND>;
using InsWriteReduceWithFinExtend = TransferOf<InstructionType::WRITE_REDUCE_WITH_FIN_EXTEND>;

}  // namespace hccl
