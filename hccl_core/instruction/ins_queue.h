#pragma once

#include <memory>
#include <string>
#include <vector>

// With the whole instruction set.
#include "hccl_core/instruction/batch_instructions.h"
#include "hccl_core/instruction/handshake_instructions.h"
#include "hccl_core/instruction/local_instructions.h"
#include "hccl_core/instruction/queue_instructions.h"
#include "hccl_core/instruction/transfer_instructions.h"

namespace hccl {

struct InsContext;
class TaskQueues;

// The instructions of one stream, in order. A new queue is a master, with id 0, and owns its slaves.
class InsQueue : public std::enable_shared_from_this<InsQueue> {
 public:
  QueueId GetId() const { return id_; }
  bool IsMaster() const { return id_ == 0; }
  // Empty for a master, and if no shared_ptr holds the master.
  std::weak_ptr<InsQueue> GetMaster() const { return master_; }

  // Adds a slave, with the next id. Throws NotSupportException on a slave.
  std::shared_ptr<InsQueue> Fork();
  size_t SizeOfSlaves() const { return slaves_.size(); }
  Cursor<std::shared_ptr<InsQueue>> IterSlaves() const { return Cursor(slaves_); }

  // Throws NullPtrException for null, and InvalidParamsException for a signal from this queue to itself.
  void Append(std::unique_ptr<Instruction> instruction);
  // Reports call the instructions that are appended from now on by this text.
  void Label(std::string text) { labels_.emplace_back(instructions_.size(), std::move(text)); }
  // The label of the instruction at `position`, or else its place and operands.
  std::string NameOf(size_t position) const;
  size_t Size() const { return instructions_.size(); }
  Cursor<std::unique_ptr<Instruction>> Iter() const { return Cursor(instructions_); }
  // Null if the queue is empty.
  const Instruction* First() const { return instructions_.empty() ? nullptr : instructions_.front().get(); }
  const Instruction* Last() const { return instructions_.empty() ? nullptr : instructions_.back().get(); }

  // Of this queue and then its slaves, in order of first use.
  std::vector<LinkData> GetUniqueLinks() const;

 private:
  QueueId id_ = 0;
  std::weak_ptr<InsQueue> master_;
  std::vector<std::shared_ptr<InsQueue>> slaves_;
  std::vector<std::unique_ptr<Instruction>> instructions_;
  std::vector<std::pair<size_t, std::string>> labels_;  // By their first instruction.
};

// Adds the tasks of a master and its slaves to the task queues of the same ids, and starts the slaves. If an
// instruction cannot be lowered, the exception names it and no task is added.
void Lower(const InsQueue& master, const InsContext& context, TaskQueues& tasks);

}  // namespace hccl
