#include "hccl_core/instruction/batch_instructions.h"

#include <fmt/core.h>

#include "hccl_core/instruction/lowering.h"
#include "hccl_core/types/errors.h"

namespace hccl {

void Batch::Push(std::unique_ptr<Instruction> item, InstructionType plain, InstructionType reducing) {
  if (!item) throw NullPtrException("a batch cannot hold a null instruction");
  if (item->GetType() != plain && item->GetType() != reducing) {
    throw NotSupportException(fmt::format("a {} holds {} and {}, not {}", Name(GetType()), Name(plain),
                                          Name(reducing), Name(item->GetType())));
  }
  items_.push_back(std::move(item));
}

std::string Batch::DescribeOperands() const {
  return fmt::format("{}, items={}", LinkInstruction::DescribeOperands(), items_.size());
}

void Batch::Lower(const Lowering& lowering) const {
  if (items_.empty()) throw InvalidParamsException("the batch is empty");
  lowering.LinkOf(*this);
  for (const std::unique_ptr<Instruction>& item : items_) {
    if (*item->GetLink() != *GetLink())
      throw InvalidParamsException(item->Describe() + " is on another link");
    item->Lower(lowering);
  }
}

std::string OneSidedBatch::DescribeOperands() const {
  return fmt::format("{}, items={}", LinkInstruction::DescribeOperands(), local_.size());
}

void OneSidedBatch::Lower(const Lowering& lowering) const {
  if (local_.empty() || local_.size() != remote_.size()) {
    throw InvalidParamsException(
        fmt::format("there are {} local and {} remote slices; expected as many of each, and some",
                    local_.size(), remote_.size()));
  }
  const InsValue value = {.type = GetType(), .link = &lowering.LinkOf(*this)};
  for (size_t i = 0; i < local_.size(); ++i) {
    lowering.RunTransfer(value, local_[i], remote_[i], value.type == InstructionType::BATCH_ONE_SIDED_READ);
  }
}

}  // namespace hccl
