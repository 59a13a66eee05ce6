#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "hccl_core/communicator/endpoint.h"
#include "hccl_core/communicator/hierarchy.h"
#include "hccl_core/communicator/link.h"
#include "hccl_core/communicator/notify_pool.h"
#include "hccl_core/config/settings.h"
#include "hccl_core/types/capabilities.h"

namespace hccl {

// All ranks of one communicator, made together as HcclCommInitAll makes them. Each rank shares only its
// staging (CCL) buffer with its peers, as SCRATCH: two halves of staging_size() bytes.
class Communicator {
 public:
  static constexpr uint32_t kMaxChannels = 1U << 15U;
  // Links on this channel and above go from NIC to NIC even inside a server.
  static constexpr uint32_t kFirstNicChannel = kMaxChannels / 2;

  // One entry of each per rank. What they point to must outlive the communicator.
  Communicator(const std::vector<const RankInfo*>& ranks, const std::vector<Dispatcher*>& dispatchers,
               Settings settings);
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator();

  RankId size() const { return hierarchy_.ranks(); }
  DevType device_type() const { return members_.front().endpoint.info().deviceType; }
  const Capabilities& capabilities() const { return CapabilitiesOf(device_type()); }
  const Settings& settings() const { return settings_; }
  const Hierarchy& hierarchy() const { return hierarchy_; }
  Bytes staging_size() const { return capabilities().staged ? settings_.buffer_size : kMaxBufferBytes; }
  Endpoint& endpoint(RankId rank) { return members_[rank].endpoint; }
  const Endpoint& endpoint(RankId rank) const { return members_[rank].endpoint; }
  BasePortType TransportBetween(RankId rank, RankId peer) const;

  // `rank`'s end of the link, which comes up on first use. Throws InvalidParamsException for a bad peer.
  const Link& LinkBetween(RankId rank, RankId peer, uint32_t channel = 0) {
    const auto& links = members_[rank].links;
    const auto found = links.find(KeyOf(peer, channel));
    return found != links.end() ? *found->second : BringUp(rank, peer, channel);
  }
  // The same for a link that an instruction names, which may have a tag.
  const Link& LinkNamed(RankId rank, const LinkData& name);

  // Gives every rank a SCRATCH of at least `size` bytes. What it held is lost.
  void GrowScratch(Bytes size);

 private:
  struct Member {
    IdMap<uint64_t, const Link*> links;
    Endpoint endpoint;
    NotifyPool notify_pool;
  };

  static uint64_t KeyOf(RankId peer, uint32_t channel) { return (uint64_t{channel} << 32U) | peer; }
  const Link& BringUp(RankId rank, RankId peer, uint32_t channel);

  Settings settings_;
  Hierarchy hierarchy_;
  std::vector<Member> members_;
  std::deque<Link> links_;
  std::map<std::pair<ConnectionId, uint32_t>, const Link*> tagged_links_;
};

}  // namespace hccl
