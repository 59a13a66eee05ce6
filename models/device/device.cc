#include "models/device/device.h"

#include <fmt/core.h>

#include <utility>

namespace hcclsim {

hccl::Address Device::Allocate(hccl::Bytes size) {
  constexpr uint32_t kMostAllocations = (1U << (64 - kOffsetBits)) - 1;
  if (size >> kOffsetBits != 0 || (freed_.empty() && allocations_made_ == kMostAllocations)) {
    throw sim::Unsupported(fmt::format("rank {} passes the limit of {} live allocations under 256 TiB", rank_,
                                       kMostAllocations));
  }
  if (freed_.empty()) return hccl::Address{++allocations_made_} << kOffsetBits;
  const hccl::Address address = freed_.back();
  freed_.pop_back();
  return address;
}

void Device::Free(hccl::Address address) { freed_.push_back(address); }

hccl::ConnectionId Device::Connect(hccl::Dispatcher& peer, hccl::BasePortType port, uint32_t count) {
  const uint32_t number = std::exchange(queue_pairs_made_, queue_pairs_made_ + count);
  return connections_->Add(rank_, static_cast<Device&>(peer).rank_, port.IsWired(), number, count);
}

}  // namespace hcclsim
