#include "hccl_core/communicator/link_setup.h"

#include "hccl_core/types/capabilities.h"

namespace hccl {
namespace {

constexpr BasePortType kHccs(PortDeploymentType::P2P, ConnectProtoType::HCCS);
constexpr BasePortType kPcie(PortDeploymentType::P2P, ConnectProtoType::PCIE);
constexpr int32_t kQuadSize = 4;

void Attach(Endpoint& local, Link& end, Endpoint& remote, const Link& remote_end) {
  end.remote = &remote;
  end.remote_scratch = remote.exported().scratch.GetAddr();
  end.remote_notifies = remote_end.local_notifies;
  end.connection = local.dispatcher().Connect(remote.dispatcher(), end.port, end.queue_pairs);
}

}  // namespace

BasePortType ChooseTransport(const RankInfo& local, const RankInfo& remote, TransportOptions options) {
  const Capabilities& chip = CapabilitiesOf(local.deviceType);
  const BasePortType network(PortDeploymentType::DEV_NET, chip.network);
  if (chip.network_inside_server) {
    const bool wired = local.serverId == remote.serverId && !options.rdma_inside_server;
    return wired ? BasePortType(PortDeploymentType::P2P, chip.network) : network;
  }

  if (local.serverId != remote.serverId) {
    const bool one_superpod = local.deviceType == DevType::DEV_TYPE_910_93 && !local.superPodId.empty() &&
                              local.superPodId == remote.superPodId;
    return one_superpod && !options.rdma_inside_superpod ? kHccs : network;
  }
  if (options.rdma_inside_server) return network;

  const auto module = static_cast<int32_t>(chip.module_size);
  if (local.devicePhyId / module != remote.devicePhyId / module) {
    // PCIe joins only the devices at the same position in the two modules.
    const bool opposite = local.devicePhyId % module == remote.devicePhyId % module;
    return opposite && !options.rdma_between_modules ? kPcie : network;
  }
  const bool across_quads = local.devicePhyId / kQuadSize != remote.devicePhyId / kQuadSize;
  return local.deviceType == DevType::DEV_TYPE_910 && across_quads ? kPcie : kHccs;
}

HcclResult OpenLinkEnd(const RankInfo& local, const RankInfo& remote, TransportOptions options,
                       NotifyPool& pool, std::string_view tag, Link& end) {
  end.port = ChooseTransport(local, remote, options);
  end.queue_pairs = static_cast<uint16_t>(end.port.IsRdma() ? pool.queue_pairs() : 1);
  return pool.Alloc(tag, remote.userRank, end.local_notifies);
}

HcclResult JoinLinkEnds(Endpoint& server, Link& server_end, Endpoint& client, Link& client_end) {
  if (server_end.port != client_end.port || server_end.queue_pairs != client_end.queue_pairs)
    return HCCL_E_PARA;
  Attach(server, server_end, client, client_end);
  Attach(client, client_end, server, server_end);
  return HCCL_SUCCESS;
}

}  // namespace hccl
