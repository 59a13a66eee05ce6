#pragma once

#include <string_view>

#include "hccl_core/communicator/endpoint.h"
#include "hccl_core/communicator/link.h"
#include "hccl_core/communicator/notify_pool.h"
#include "hccl_core/communicator/rank_info.h"
#include "hccl_core/types/errors.h"

namespace hccl {

struct TransportOptions {
  bool rdma_inside_server = false;    // Between any two devices of a server.
  bool rdma_between_modules = false;  // HCCL_INTRA_ROCE_ENABLE
  bool rdma_inside_superpod = false;  // HCCL_INTER_HCCS_DISABLE
};

BasePortType ChooseTransport(const RankInfo& local, const RankInfo& remote, TransportOptions options);

// A link comes up in two steps: each rank opens its end, and the two ends are then joined.
HcclResult OpenLinkEnd(const RankInfo& local, const RankInfo& remote, TransportOptions options,
                       NotifyPool& pool, std::string_view tag, Link& end);
HcclResult JoinLinkEnds(Endpoint& server, Link& server_end, Endpoint& client, Link& client_end);

}  // namespace hccl
