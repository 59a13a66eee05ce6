#pragma once

#include <compare>
#include <cstdint>

#include "hccl_core/types/ids.h"

namespace hccl {

enum class PortDeploymentType : uint8_t { P2P, DEV_NET, HOST_NET };
enum class ConnectProtoType : uint8_t { HCCS, PCIE, TCP, RDMA, UB, UBOE, UB_RTP };

class BasePortType {
 public:
  constexpr BasePortType(PortDeploymentType type, ConnectProtoType protocol)
      : type_(type), protocol_(protocol) {}

  constexpr PortDeploymentType GetType() const { return type_; }
  constexpr ConnectProtoType GetProto() const { return protocol_; }
  // The link runs over the chip's own wiring, and not from NIC to NIC.
  constexpr bool IsWired() const { return type_ == PortDeploymentType::P2P; }
  // The peer's memory is mapped, and SDMA reaches it.
  constexpr bool IsP2P() const {
    return protocol_ == ConnectProtoType::HCCS || protocol_ == ConnectProtoType::PCIE;
  }
  // Work is queued on a NIC, and the stream goes on without learning when it is done.
  constexpr bool IsRdma() const { return protocol_ == ConnectProtoType::RDMA; }

  auto operator<=>(const BasePortType&) const = default;

 private:
  PortDeploymentType type_;
  ConnectProtoType protocol_;
};

// Names a link in an instruction.
class LinkData {
 public:
  constexpr LinkData(BasePortType port_type, RankId local_rank, RankId remote_rank, uint32_t local_port,
                     uint32_t remote_port, uint32_t tag = 0)
      : port_type_(port_type),
        local_rank_(local_rank),
        remote_rank_(remote_rank),
        local_port_(local_port),
        remote_port_(remote_port),
        tag_(tag) {}

  constexpr BasePortType GetPortType() const { return port_type_; }
  constexpr RankId GetLocalRankId() const { return local_rank_; }
  constexpr RankId GetRemoteRankId() const { return remote_rank_; }
  // The local port id is the channel: links to one peer on different channels share nothing.
  constexpr uint32_t GetLocalPortId() const { return local_port_; }
  constexpr uint32_t GetRemotePortId() const { return remote_port_; }
  // Each tag of a channel has notifies of its own.
  constexpr uint32_t GetTag() const { return tag_; }

  auto operator<=>(const LinkData&) const = default;

 private:
  BasePortType port_type_;
  RankId local_rank_;
  RankId remote_rank_;
  uint32_t local_port_;
  uint32_t remote_port_;
  uint32_t tag_;
};

}  // namespace hccl
