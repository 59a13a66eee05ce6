#pragma once

#include <string>

#include "hccl_core/instruction/instruction_type.h"
#include "hccl_core/types/ids.h"
#include "hccl_core/types/link_data.h"

namespace hccl {

class Lowering;

// One step of a stream. Constructors check nothing; operands are checked as it is lowered to tasks.
class Instruction {
 public:
  virtual ~Instruction() = default;

  InstructionType GetType() const { return type_; }
  // Null for an instruction with no single link.
  virtual const LinkData* GetLink() const { return nullptr; }
  // One line, as in "InsLocalCopy[src=input+0:64, dst=scratch+128:64]".
  std::string Describe() const { return "Ins" + std::string(Name(type_)) + "[" + DescribeOperands() + "]"; }

  // Resolves the operands, and hands the result to the interpreter.
  virtual void Lower(const Lowering& lowering) const = 0;

 protected:
  explicit Instruction(InstructionType type) : type_(type) {}

  virtual std::string DescribeOperands() const = 0;

 private:
  friend class InsQueue;

  virtual void OnAppend(QueueId /*queue*/) {}

  InstructionType type_;
};

// An instruction that concerns one peer.
class LinkInstruction : public Instruction {
 public:
  RankId GetRemoteRank() const { return remote_rank_; }
  const LinkData* GetLink() const final { return &link_; }

 protected:
  LinkInstruction(InstructionType type, RankId remote_rank, const LinkData& link)
      : Instruction(type), remote_rank_(remote_rank), link_(link) {}

  std::string DescribeOperands() const override;

 private:
  RankId remote_rank_;
  LinkData link_;
};

}  // namespace hccl
