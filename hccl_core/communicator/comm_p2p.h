#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "hccl_core/communicator/endpoint.h"
#include "hccl_core/communicator/link.h"
#include "hccl_core/communicator/net_dev.h"
#include "hccl_core/communicator/notify_pool.h"
#include "hccl_core/communicator/rank_info.h"
#include "hccl_core/platform/device_mem.h"
#include "hccl_core/platform/dispatcher.h"

namespace hccl {

// Stands for the sockets over which ranks trade their link ends. All ranks pass copies of one.
struct IntraExchanger {
  struct Board;
  std::shared_ptr<Board> board;
};

IntraExchanger CreateIntraExchanger();

// A communicator with one link, to `dst_user_rank`.
class CommP2P {
 public:
  // `user_rank` is the index in the user's communicator, and `rank` the index in `ranks`.
  CommP2P(std::string collective_id, RankId user_rank, RankId user_rank_size, RankId rank, RankId rank_size,
          TopoType topo_type, HcclDispatcher dispatcher, const std::unique_ptr<NotifyPool>& notify_pool,
          std::map<HcclIpAddress, HcclNetDevCtx> net_dev_contexts, IntraExchanger exchanger,
          std::vector<RankInfo> ranks, DeviceMem input_mem, DeviceMem output_mem, bool use_rdma_inside_server,
          std::string tag = "", RankId dst_user_rank = kInvalidRank);

  // Does not block: the link is up once both ranks have called it, in any order and from any threads.
  HcclResult Init();

  // Null until the link is up, and for any rank but the destination.
  const Link* GetTransportByUserRank(RankId user_rank) const;
  // Null until Init() has opened a link.
  Endpoint* GetEndpoint() const;
  TopoType GetTopoType() const { return topo_type_; }

  // What a rank shares with its peer. It lives as long as either of the two.
  struct Offer;

 private:
  HcclResult FindDestination(RankId& destination) const;
  HcclResult CheckNic(const RankInfo& local, const RankInfo& remote) const;
  HcclResult MeetPeer();

  std::string collective_id_;
  RankId user_rank_;
  RankId user_rank_size_;
  RankId rank_;
  RankId rank_size_;
  TopoType topo_type_;
  HcclDispatcher dispatcher_;
  NotifyPool* notify_pool_;
  std::map<HcclIpAddress, HcclNetDevCtx> net_dev_contexts_;
  IntraExchanger exchanger_;
  std::vector<RankInfo> ranks_;
  DeviceMem input_mem_;
  DeviceMem output_mem_;
  bool use_rdma_inside_server_;
  std::string tag_;
  RankId dst_user_rank_;
  std::shared_ptr<Offer> offer_;
};

}  // namespace hccl
