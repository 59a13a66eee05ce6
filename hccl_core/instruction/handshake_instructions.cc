#include "hccl_core/instruction/handshake_instructions.h"

#include <fmt/core.h>

#include "hccl_core/instruction/lowering.h"

namespace hccl {

void LinkSignal::Lower(const Lowering& lowering) const {
  lowering.Run({.type = GetType(), .link = &lowering.LinkOf(*this)});
}

std::string InsWaitGroupFin::DescribeOperands() const {
  std::string text = fmt::format("value={:#x}, topic={}", value_, topic_);
  for (const LinkData& link : links_) text += ", link=" + hccl::Describe(link);
  return text;
}

void InsWaitGroupFin::Lower(const Lowering& lowering) const {
  lowering.Run({.type = GetType(), .topic = topic_, .bits = value_});
}

}  // namespace hccl
