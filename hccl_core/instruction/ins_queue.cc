#include "hccl_core/instruction/ins_queue.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "hccl_core/instruction/listing.h"
#include "hccl_core/instruction/lowering.h"
#include "hccl_core/types/errors.h"

namespace hccl {
namespace {

std::vector<const InsQueue*> WithSlaves(const InsQueue& queue) {
  std::vector<const InsQueue*> queues = {&queue};
  for (auto slave = queue.IterSlaves(); slave.HasNext(); ++slave) queues.push_back(&*slave);
  return queues;
}

void LowerEach(const InsQueue& queue, const InsContext& context, TaskQueue& tasks, size_t queue_count) {
  const Lowering lowering(context, tasks, queue_count);
  size_t position = 0;
  for (auto instruction = queue.Iter(); instruction.HasNext(); ++instruction, ++position) {
    if (context.listing != nullptr)
      context.listing->Add(queue.GetId(), static_cast<size_t>(tasks.end() - tasks.begin()),
                           queue.NameOf(position));
    try {
      instruction->Lower(lowering);
    } catch (HcclException& error) {
      // Assigning keeps the type of the exception in flight.
      error =
          HcclException(error.GetErrorCode(), fmt::format("{}: {}", queue.NameOf(position), error.what()));
      throw;
    }
  }
}

}  // namespace

std::shared_ptr<InsQueue> InsQueue::Fork() {
  if (!IsMaster()) throw NotSupportException("only a master queue can fork");
  const std::shared_ptr<InsQueue>& slave = slaves_.emplace_back(std::make_shared<InsQueue>());
  slave->id_ = static_cast<QueueId>(slaves_.size());
  slave->master_ = weak_from_this();
  return slave;
}

void InsQueue::Append(std::unique_ptr<Instruction> instruction) {
  if (!instruction) throw NullPtrException("a queue cannot hold a null instruction");
  instruction->OnAppend(id_);
  instructions_.push_back(std::move(instruction));
}

std::string InsQueue::NameOf(size_t position) const {
  const auto after =
      std::ranges::upper_bound(labels_, position, {}, [](const auto& label) { return label.first; });
  if (after != labels_.begin()) return std::prev(after)->second;
  return fmt::format("queue {}, instruction {}, {}", id_, position, instructions_[position]->Describe());
}

std::vector<LinkData> InsQueue::GetUniqueLinks() const {
  std::vector<LinkData> links;
  std::set<LinkData> seen;
  for (const InsQueue* queue : WithSlaves(*this)) {
    for (const std::unique_ptr<Instruction>& instruction : queue->instructions_) {
      const LinkData* link = instruction->GetLink();
      if (link != nullptr && seen.insert(*link).second) links.push_back(*link);
    }
  }
  return links;
}

void Lower(const InsQueue& master, const InsContext& context, TaskQueues& tasks) {
  if (!master.IsMaster()) throw InvalidParamsException("a slave queue is lowered with its master");
  const std::vector<const InsQueue*> queues = WithSlaves(master);
  if (const uint32_t most = context.interpreter.capabilities().max_queues;
      context.limits_queues && queues.size() > most) {
    throw NotSupportException(fmt::format("{} queues are more than the chip's {}", queues.size(), most));
  }
  TaskQueues lowered;
  for (const InsQueue* queue : queues) LowerEach(*queue, context, lowered[queue->GetId()], queues.size());
  for (QueueId id = 0; id < queues.size(); ++id) {
    for (TaskQueue& from = lowered[id]; !from.empty(); from.Pop()) tasks[id].Push(from.front());
    if (id == 0) continue;
    tasks.Activate(tasks[id]);
    tasks[id].Park();
  }
}

}  // namespace hccl
