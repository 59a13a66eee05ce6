#pragma once

#include <cstdint>
#include <vector>

#include "hccl_core/platform/dispatcher.h"
#include "models/interconnect/connections.h"
#include "models/notify/notifies.h"

namespace hcclsim {

// An address is its allocation's number, counted from 1, above this many bits of offset.
inline constexpr uint32_t kOffsetBits = 48;

// One accelerator's memory, notifies and connections. It allocates addresses, not bytes.
class Device final : public hccl::Dispatcher {
 public:
  Device(hccl::RankId rank, Notifies& notifies, Connections& connections)
      : rank_(rank), notifies_(&notifies), connections_(&connections) {}

  hccl::Address Allocate(hccl::Bytes size) override;
  void Free(hccl::Address address) override;
  hccl::NotifyId CreateNotifies(uint32_t count) override { return notifies_->Create(count); }
  // `peer` is a Device of the same machine.
  hccl::ConnectionId Connect(hccl::Dispatcher& peer, hccl::BasePortType port, uint32_t count) override;

 private:
  hccl::RankId rank_;
  Notifies* notifies_;
  Connections* connections_;
  uint32_t queue_pairs_made_ = 0;
  uint32_t allocations_made_ = 0;
  std::vector<hccl::Address> freed_;
};

}  // namespace hcclsim
