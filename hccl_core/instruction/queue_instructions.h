#pragma once

#include <vector>

#include "hccl_core/instruction/cursor.h"
#include "hccl_core/instruction/ins_value.h"
#include "hccl_core/instruction/instruction.h"

// Instructions that order the queues of one rank. A topic selects among independent notifies.
namespace hccl {

inline constexpr QueueId kInvalidQueue = 0xFFFFFFFF;

// A signal between the queue that holds it and some others.
class QueueSignal : public Instruction {
 public:
  uint32_t GetTopicId() const { return topic_; }

  void Lower(const Lowering& lowering) const final;

 protected:
  QueueSignal(InstructionType type, std::vector<QueueId> others, NotifyType notify_type, uint32_t topic)
      : Instruction(type), others_(std::move(others)), notify_type_(notify_type), topic_(topic) {}

  std::string DescribeOperands() const final;
  // Throws InvalidParamsException if the queue would signal itself.
  void OnAppend(QueueId queue) final;

  QueueId own_ = kInvalidQueue;  // Until it is appended.
  std::vector<QueueId> others_;
  NotifyType notify_type_;
  uint32_t topic_;
};

template <InstructionType kType>
class PairSignal final : public QueueSignal {
 public:
  explicit PairSignal(QueueId other, NotifyType notify_type = NotifyType::NORMAL, uint32_t topic = 0)
      : QueueSignal(kType, {other}, notify_type, topic) {}

  QueueId GetPostQid() const { return kPosts ? own_ : others_.front(); }
  QueueId GetWaitQid() const { return kPosts ? others_.front() : own_; }
  NotifyType GetNotifyType() const { return notify_type_; }

 private:
  static constexpr bool kPosts = kType == InstructionType::LOCAL_POST_TO;
};

// With NotifyType::COUNTER, its partner is InsLocalWaitGroup.
using InsLocalPostTo = PairSignal<InstructionType::LOCAL_POST_TO>;
// With NotifyType::COUNTER, its partner is InsLocalBcastPost.
using InsLocalWaitFrom = PairSignal<InstructionType::LOCAL_WAIT_FROM>;

// Uses a counter notify, which has bits for queues 0 to 31.
class GroupSignal : public QueueSignal {
 public:
  void Append(QueueId other) { others_.push_back(other); }
  Cursor<QueueId> Iter() const { return Cursor(others_); }

 protected:
  GroupSignal(InstructionType type, uint32_t topic) : QueueSignal(type, {}, NotifyType::COUNTER, topic) {}
};

class InsLocalWaitGroup final : public GroupSignal {
 public:
  explicit InsLocalWaitGroup(uint32_t topic = 0) : GroupSignal(InstructionType::LOCAL_WAIT_GROUP, topic) {}

  QueueId GetWaitQid() const { return own_; }
};

class InsLocalBcastPost final : public GroupSignal {
 public:
  explicit InsLocalBcastPost(uint32_t topic = 0) : GroupSignal(InstructionType::LOCAL_BCAST_POST, topic) {}

  QueueId GetPostQid() const { return own_; }
};

}  // namespace hccl
