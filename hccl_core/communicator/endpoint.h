#pragma once

#include <cstdint>

#include "hccl_core/communicator/rank_info.h"
#include "hccl_core/platform/dispatcher.h"
#include "hccl_core/types/data_slice.h"
#include "hccl_core/types/id_map.h"

namespace hccl {

// One rank of a communicator, as its own queues and its peers address it.
class Endpoint {
 public:
  // `info` and `dispatcher` must outlive it. Peers may read and write the `exported` buffers.
  Endpoint(const RankInfo& info, Dispatcher& dispatcher, const BufferSet& exported)
      : info_(&info), dispatcher_(&dispatcher), exported_(exported) {}

  const RankInfo& info() const { return *info_; }
  Dispatcher& dispatcher() const { return *dispatcher_; }
  const BufferSet& exported() const { return exported_; }
  void ExportScratch(DataBuffer scratch) { exported_.scratch = scratch; }

  // Each of these is made on first use.
  NotifyId QueueNotify(QueueId posting, QueueId waiting, uint32_t topic) {
    return Notify(posting, waiting, topic);
  }
  NotifyId ManyToOneCounter(QueueId waiting, uint32_t topic) { return Notify(kAnyQueue, waiting, topic); }
  NotifyId OneToManyCounter(QueueId posting, uint32_t topic) { return Notify(posting, kAnyQueue, topic); }
  NotifyId GroupFinCounter(uint32_t topic) { return Notify(kAnyQueue, kAnyQueue, topic); }

  static constexpr uint32_t kMaxTopics = 1U << 24U;

 private:
  static constexpr QueueId kAnyQueue = (1U << 20U) - 1;

  NotifyId Notify(QueueId posting, QueueId waiting, uint32_t topic);

  const RankInfo* info_;
  Dispatcher* dispatcher_;
  BufferSet exported_;
  IdMap<uint64_t, NotifyId> notifies_;
};

}  // namespace hccl
