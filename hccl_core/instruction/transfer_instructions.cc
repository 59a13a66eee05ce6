#include "hccl_core/instruction/transfer_instructions.h"

#include <fmt/core.h>

#include "hccl_core/instruction/lowering.h"

namespace hccl {

std::string Transfer::DescribeOperands() const {
  const bool is_counted = fin_ && fin_->notify_type == NotifyType::COUNTER;
  return fmt::format(
      "{}, local={}, remote={}{}{}", LinkInstruction::DescribeOperands(), hccl::Describe(local_),
      hccl::Describe(remote_), DescribeSuffix(reduction_),
      is_counted ? fmt::format(", counter, value={:#x}, topic={}", fin_->bit_value, fin_->topic) : "");
}

void Transfer::Lower(const Lowering& lowering) const {
  const Fin fin = fin_.value_or(Fin());
  lowering.RunTransfer({.type = GetType(),
                        .link = &lowering.LinkOf(*this),
                        .reduction = reduction_.value_or(Reduction()),
                        .notify_type = fin.notify_type,
                        .topic = fin.topic,
                        .bits = fin.bit_value},
                       local_, remote_, NameHas(GetType(), "Read"));
}

}  // namespace hccl
