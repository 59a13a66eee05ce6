#pragma once

#include <functional>
#include <optional>

#include "hccl_core/instruction/instruction.h"
#include "hccl_core/instruction/interpreter.h"
#include "hccl_core/instruction/operand.h"

namespace hccl {

class Listing;

// What the names in one rank's instructions stand for.
struct InsContext {
  const Interpreter& interpreter;
  BufferSet buffers;
  // The rank's end of a link; null if that is not up.
  std::function<const Link*(const LinkData&)> find_link;
  // Unset: the chip's default.
  std::optional<Expansion> expansion;
  bool limits_queues = true;
  Listing* listing = nullptr;  // Is filled in, unless it is null.
};

// Resolves the operands of one queue's instructions, and takes the results to the interpreter. What is not
// allocated throws NullPtrException, and what is out of range InvalidParamsException.
class Lowering {
 public:
  Lowering(const InsContext& context, TaskQueue& tasks, size_t queue_count)
      : context_(context), tasks_(tasks), queue_count_(queue_count) {}

  void Run(const InsValue& value) const { context_.interpreter.Run(value, tasks_); }

  const Link& LinkOf(const LinkInstruction& instruction) const;
  Address LocalAddress(const Operand& operand) const;
  void RequireQueue(QueueId queue) const;

  // Runs `value`, which has its link, as a read into `local` or a write from it.
  void RunTransfer(InsValue value, const Operand& local, const Operand& remote, bool reads) const;

 private:
  const InsContext& context_;
  TaskQueue& tasks_;
  size_t queue_count_;
};

}  // namespace hccl
