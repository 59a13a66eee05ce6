#include "hccl_core/communicator/endpoint.h"

#include <fmt/core.h>

#include "hccl_core/types/errors.h"

namespace hccl {

NotifyId Endpoint::Notify(QueueId posting, QueueId waiting, uint32_t topic) {
  if (topic >= kMaxTopics)
    throw InvalidParamsException(fmt::format("topic {} is not below {}", topic, kMaxTopics));
  const uint64_t key = (uint64_t{topic} << 40U) | (uint64_t{posting} << 20U) | waiting;
  const auto [notify, is_new] = notifies_.try_emplace(key);
  if (is_new) notify.value() = dispatcher_->CreateNotifies(1);
  return notify->second;
}

}  // namespace hccl
