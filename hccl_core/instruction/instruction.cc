#include "hccl_core/instruction/instruction.h"

#include "hccl_core/instruction/operand.h"

namespace hccl {

std::string LinkInstruction::DescribeOperands() const {
  return "rank=" + std::to_string(remote_rank_) + ", link=" + hccl::Describe(link_);
}

}  // namespace hccl
