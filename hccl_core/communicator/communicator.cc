#include "hccl_core/communicator/communicator.h"

#include <fmt/core.h>

#include <string_view>
#include <utility>

#include "hccl_core/communicator/link_setup.h"

namespace hccl {
namespace {

// Links outlive the call that made them, so they are all opened under one tag.
constexpr std::string_view kTag = "op_base";

void Require(HcclResult result, const char* what) {
  if (result != HCCL_SUCCESS) throw HcclException(result, fmt::format("could not {}", what));
}

TransportOptions OptionsFrom(const Settings& settings, uint32_t channel) {
  return {.rdma_inside_server = channel >= Communicator::kFirstNicChannel,
          .rdma_between_modules = settings.intra_roce,
          .rdma_inside_superpod = settings.inter_hccs_disabled};
}

}  // namespace

Communicator::Communicator(const std::vector<const RankInfo*>& ranks,
                           const std::vector<Dispatcher*>& dispatchers, Settings settings)
    : settings_(std::move(settings)) {
  if (ranks.empty() || ranks.size() > kMaxRanks || dispatchers.size() != ranks.size()) {
    throw InvalidParamsException(
        fmt::format("a communicator has 1 to {} ranks, each with a dispatcher", kMaxRanks));
  }
  hierarchy_ = GroupRanks(ranks);
  const Bytes both_halves =
      2 * (CapabilitiesOf(ranks.front()->deviceType).staged ? settings_.buffer_size : kMaxBufferBytes);
  members_.reserve(ranks.size());
  for (size_t rank = 0; rank < ranks.size(); ++rank) {
    Dispatcher& dispatcher = *dispatchers[rank];
    const BufferSet exported{.scratch = DataBuffer(dispatcher.Allocate(both_halves), both_halves)};
    Member& member = members_.emplace_back(Member{.endpoint = Endpoint(*ranks[rank], dispatcher, exported)});
    Require(member.notify_pool.Init(&dispatcher, settings_.queue_pairs), "start a notify pool");
    Require(member.notify_pool.RegisterOp(kTag), "register with a notify pool");
  }
}

Communicator::~Communicator() {
  for (const Member& member : members_)
    member.endpoint.dispatcher().Free(member.endpoint.exported().scratch.GetAddr());
}

BasePortType Communicator::TransportBetween(RankId rank, RankId peer) const {
  return ChooseTransport(members_[rank].endpoint.info(), members_[peer].endpoint.info(),
                         OptionsFrom(settings_, 0));
}

const Link& Communicator::LinkNamed(RankId rank, const LinkData& name) {
  const RankId peer = name.GetRemoteRankId();
  const Link& plain = LinkBetween(rank, peer, name.GetLocalPortId());
  if (name.GetTag() == 0) return plain;
  const Link*& tagged = tagged_links_[{plain.connection, name.GetTag()}];
  if (tagged != nullptr) return *tagged;

  Link& near = links_.emplace_back(plain);
  // NOLINTNEXTLINE(readability-suspicious-call-argument): it is the peer's end.
  Link& far = links_.emplace_back(LinkBetween(peer, rank, name.GetLocalPortId()));
  const uint32_t notifies = kLinkNotifies + plain.queue_pairs - 1;
  near.local_notifies = far.remote_notifies = endpoint(rank).dispatcher().CreateNotifies(notifies);
  far.local_notifies = near.remote_notifies = endpoint(peer).dispatcher().CreateNotifies(notifies);
  tagged_links_[{far.connection, name.GetTag()}] = &far;
  tagged = &near;
  return near;
}

void Communicator::GrowScratch(Bytes size) {
  if (size <= endpoint(0).exported().scratch.GetSize()) return;
  for (Member& member : members_) {
    Dispatcher& dispatcher = member.endpoint.dispatcher();
    dispatcher.Free(member.endpoint.exported().scratch.GetAddr());
    member.endpoint.ExportScratch({dispatcher.Allocate(size), size});
  }
  for (Link& link : links_) link.remote_scratch = link.remote->exported().scratch.GetAddr();
}

const Link& Communicator::BringUp(RankId rank, RankId peer, uint32_t channel) {
  if (peer >= size() || peer == rank || channel >= kMaxChannels) {
    throw InvalidParamsException(
        fmt::format("rank {} of {} can have no link to rank {} on channel {}", rank, size(), peer, channel));
  }
  const auto open = [&](RankId local, RankId remote) -> Link& {
    Member& member = members_[local];
    Link& end = links_.emplace_back();
    Require(OpenLinkEnd(member.endpoint.info(), endpoint(remote).info(), OptionsFrom(settings_, channel),
                        member.notify_pool, kTag, end),
            "open a link");
    member.links[KeyOf(remote, channel)] = &end;
    return end;
  };
  const auto [server, client] = std::minmax(rank, peer);
  Link& server_end = open(server, client);
  Link& client_end = open(client, server);
  Require(JoinLinkEnds(endpoint(server), server_end, endpoint(client), client_end), "join a link's ends");
  return rank == server ? server_end : client_end;
}

}  // namespace hccl
