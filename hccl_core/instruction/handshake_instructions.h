#pragma once

#include <vector>

#include "hccl_core/instruction/cursor.h"
#include "hccl_core/instruction/instruction.h"

// Instructions that order the two ends of a link.
namespace hccl {

class LinkSignal : public LinkInstruction {
 public:
  void Lower(const Lowering& lowering) const final;

 protected:
  using LinkInstruction::LinkInstruction;
};

template <InstructionType kType>
class Handshake final : public LinkSignal {
 public:
  Handshake(RankId remote_rank, const LinkData& link) : LinkSignal(kType, remote_rank, link) {}
};

// The buffer may be accessed.
using InsPostReady = Handshake<InstructionType::POST_READY>;
using InsWaitReady = Handshake<InstructionType::WAIT_READY>;
// The transfer is over.
using InsPostFin = Handshake<InstructionType::POST_FIN>;
using InsWaitFin = Handshake<InstructionType::WAIT_FIN>;
// The fin was seen.
using InsPostFinAck = Handshake<InstructionType::POST_FIN_ACK>;
using InsWaitFinAck = Handshake<InstructionType::WAIT_FIN_ACK>;

// Waits until the bit values of the peers' counted fins make up the value. The links play no part in that.
class InsWaitGroupFin final : public Instruction {
 public:
  explicit InsWaitGroupFin(uint32_t topic = 0)
      : Instruction(InstructionType::WAIT_GROUP_FIN), topic_(topic) {}

  uint32_t GetTopicId() const { return topic_; }
  uint32_t GetValue() const { return value_; }
  void SetValue(uint32_t value) { value_ = value; }
  void Append(const LinkData& link) { links_.push_back(link); }
  Cursor<LinkData> Iter() const { return Cursor(links_); }

  void Lower(const Lowering& lowering) const override;

 private:
  std::string DescribeOperands() const override;

  uint32_t topic_;
  uint32_t value_ = 0;
  std::vector<LinkData> links_;
};

}  // namespace hccl
