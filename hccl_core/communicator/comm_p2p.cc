#include "hccl_core/communicator/comm_p2p.h"

#include <algorithm>
#include <mutex>
#include <tuple>
#include <utility>

#include "hccl_core/communicator/link_setup.h"

namespace hccl {
namespace {

// An endpoint with all that it refers to.
struct OwnedEndpoint {
  OwnedEndpoint(RankInfo rank, Dispatcher& dispatcher, DeviceMem input_mem, DeviceMem output_mem)
      : info(std::move(rank)),
        input(std::move(input_mem)),
        output(std::move(output_mem)),
        endpoint(info, dispatcher, {.input = input.buffer(), .output = output.buffer()}) {}

  RankInfo info;
  DeviceMem input;
  DeviceMem output;
  Endpoint endpoint;
};

bool SupportsPair(const RankInfo& local, const RankInfo& remote) {
  return local.deviceType != DevType::DEV_TYPE_310P3 || local.serverId == remote.serverId;
}

}  // namespace

struct CommP2P::Offer {
  std::shared_ptr<OwnedEndpoint> local;
  std::shared_ptr<OwnedEndpoint> remote;
  Link end;
};

struct IntraExchanger::Board {
  std::mutex mutex;
  // By collective id, tag, offering rank and awaited rank.
  std::map<std::tuple<std::string, std::string, RankId, RankId>, std::weak_ptr<CommP2P::Offer>> offers;
};

IntraExchanger CreateIntraExchanger() { return {std::make_shared<IntraExchanger::Board>()}; }

CommP2P::CommP2P(std::string collective_id, RankId user_rank, RankId user_rank_size, RankId rank,
                 RankId rank_size, TopoType topo_type, HcclDispatcher dispatcher,
                 const std::unique_ptr<NotifyPool>& notify_pool,
                 std::map<HcclIpAddress, HcclNetDevCtx> net_dev_contexts, IntraExchanger exchanger,
                 std::vector<RankInfo> ranks, DeviceMem input_mem, DeviceMem output_mem,
                 bool use_rdma_inside_server, std::string tag, RankId dst_user_rank)
    : collective_id_(std::move(collective_id)),
      user_rank_(user_rank),
      user_rank_size_(user_rank_size),
      rank_(rank),
      rank_size_(rank_size),
      topo_type_(topo_type),
      dispatcher_(dispatcher),
      notify_pool_(notify_pool.get()),
      net_dev_contexts_(std::move(net_dev_contexts)),
      exchanger_(std::move(exchanger)),
      ranks_(std::move(ranks)),
      input_mem_(std::move(input_mem)),
      output_mem_(std::move(output_mem)),
      use_rdma_inside_server_(use_rdma_inside_server),
      tag_(std::move(tag)),
      dst_user_rank_(dst_user_rank) {}

HcclResult CommP2P::Init() {
  if (user_rank_ >= user_rank_size_ || rank_ >= rank_size_ || offer_) return HCCL_E_PARA;
  if (rank_size_ == 1) return HCCL_SUCCESS;

  RankId destination = 0;
  if (const HcclResult result = FindDestination(destination); result != HCCL_SUCCESS) return result;
  const RankInfo& local = ranks_[rank_];
  const RankInfo& remote = ranks_[destination];
  if (const HcclResult result = CheckNic(local, remote); result != HCCL_SUCCESS) return result;
  if (dispatcher_ == nullptr || notify_pool_ == nullptr || !exchanger_.board) return HCCL_E_PTR;

  Link end;
  const HcclResult opened =
      OpenLinkEnd(local, remote, {.rdma_inside_server = use_rdma_inside_server_}, *notify_pool_, tag_, end);
  if (opened != HCCL_SUCCESS) return opened;
  offer_ = std::make_shared<Offer>(Offer{
      .local = std::make_shared<OwnedEndpoint>(local, *dispatcher_, input_mem_, output_mem_), .end = end});
  return MeetPeer();
}

const Link* CommP2P::GetTransportByUserRank(RankId user_rank) const {
  if (!offer_ || user_rank != dst_user_rank_) return nullptr;
  const std::scoped_lock lock(exchanger_.board->mutex);
  return offer_->remote ? &offer_->end : nullptr;
}

Endpoint* CommP2P::GetEndpoint() const { return offer_ ? &offer_->local->endpoint : nullptr; }

HcclResult CommP2P::FindDestination(RankId& destination) const {
  const auto found = std::ranges::find(ranks_, dst_user_rank_, &RankInfo::userRank);
  if (dst_user_rank_ >= user_rank_size_ || found == ranks_.end() || rank_ >= ranks_.size())
    return HCCL_E_PARA;
  destination = static_cast<RankId>(found - ranks_.begin());
  return destination != rank_ && SupportsPair(ranks_[rank_], *found) ? HCCL_SUCCESS : HCCL_E_PARA;
}

HcclResult CommP2P::CheckNic(const RankInfo& local, const RankInfo& remote) const {
  if (!ChooseTransport(local, remote, {.rdma_inside_server = use_rdma_inside_server_}).IsRdma())
    return HCCL_SUCCESS;
  const auto nic =
      local.nicIp.empty() ? net_dev_contexts_.end() : net_dev_contexts_.find(local.nicIp.front());
  const bool is_open =
      nic != net_dev_contexts_.end() && nic->second && nic->second->type == NicType::DEVICE_NIC_TYPE;
  return is_open ? HCCL_SUCCESS : HCCL_E_PTR;
}

HcclResult CommP2P::MeetPeer() {
  IntraExchanger::Board& board = *exchanger_.board;
  const std::scoped_lock lock(board.mutex);
  const auto waiting = board.offers.extract({collective_id_, tag_, dst_user_rank_, user_rank_});
  const std::shared_ptr<Offer> peer = waiting ? waiting.mapped().lock() : nullptr;
  if (!peer) {
    board.offers[{collective_id_, tag_, user_rank_, dst_user_rank_}] = offer_;
    return HCCL_SUCCESS;
  }
  Offer& server = user_rank_ < dst_user_rank_ ? *offer_ : *peer;
  Offer& client = user_rank_ < dst_user_rank_ ? *peer : *offer_;
  const HcclResult joined =
      JoinLinkEnds(server.local->endpoint, server.end, client.local->endpoint, client.end);
  if (joined != HCCL_SUCCESS) return joined;
  server.remote = client.local;
  client.remote = server.local;
  return HCCL_SUCCESS;
}

}  // namespace hccl
