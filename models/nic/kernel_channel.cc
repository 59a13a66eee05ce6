#include "models/nic/kernel_channel.h"

#include <fmt/core.h>

#include <algorithm>

#include "hccl_core/types/errors.h"

namespace hcclsim {
namespace {

constexpr uint32_t kMaxDepth = 32768;

hccl::ConnectionId Connect(Machine& machine, hccl::RankId rank, hccl::RankId peer) {
  if (rank == peer || std::max(rank, peer) >= machine.devices.size()) {
    throw hccl::InvalidParamsException(
        fmt::format("no channel can join ranks {} and {} of {}", rank, peer, machine.devices.size()));
  }
  return machine.devices[rank].Connect(machine.devices[peer],
                                       {hccl::PortDeploymentType::DEV_NET, hccl::ConnectProtoType::RDMA}, 1);
}

size_t QueueBytes(uint32_t depth, uint32_t entry_size) {
  if (depth == 0 || depth > kMaxDepth) {
    throw hccl::InvalidParamsException(fmt::format("a queue's depth is 1 to {}, not {}", kMaxDepth, depth));
  }
  return size_t{depth} * entry_size;
}

uint64_t AddressOf(const void* memory) { return reinterpret_cast<uint64_t>(memory); }

}  // namespace

KernelChannel::KernelChannel(Machine& machine, const MemoryRegions& regions, hccl::RankId rank,
                             hccl::RankId peer, KernelQueueSpec spec)
    : rank_(rank),
      peer_(peer),
      connection_(Connect(machine, rank, peer)),
      requests_(QueueBytes(spec.send_depth, hccl::kWorkRequestBytes)),
      completions_(QueueBytes(spec.completion_depth, hccl::kCompletionBytes)),
      consumer_(machine, regions, connection_,
                hccl::QueueRings::Make({requests_.data(), hccl::kWorkRequestBytes, spec.send_depth},
                                       {completions_.data(), hccl::kCompletionBytes, spec.completion_depth})
                    .value(),
                spec.first_counter),
      head_(spec.first_counter),
      tail_(spec.first_counter),
      entity_{
          .sqNum = 1, .cqNum = 1, .sqContextAddr = &send_, .cqContextAddr = &completion_, .nic = &consumer_} {
  send_.contextInfo.roceSq = {.sqVa = AddressOf(requests_.data()),
                              .dbVa = AddressOf(doorbell_.data()),
                              .wqeSize = hccl::kWorkRequestBytes,
                              .depth = spec.send_depth,
                              .qpn = connection_,
                              .headAddr = AddressOf(&head_),
                              .tailAddr = AddressOf(&tail_)};
  completion_.contextInfo.roceCq = {.cqVa = AddressOf(completions_.data()),
                                    .cqeSize = hccl::kCompletionBytes,
                                    .cqDepth = spec.completion_depth,
                                    .cqn = connection_,
                                    .tailAddr = AddressOf(&tail_)};
}

void KernelChannel::Add(const MemoryRegion& region) {
  if (region.rank != rank_ && region.rank != peer_) {
    throw hccl::InvalidParamsException(
        fmt::format("rank {} is no end of the channel from {} to {}", region.rank, rank_, peer_));
  }
  AscendC::RegedBufferEntity& buffer = (region.rank == rank_ ? local_ : remote_).emplace_back();
  buffer.type = AscendC::RegedBufferType::REGED_BUFFER_RMA;
  buffer.bufferInfo.rma = {region.buffer.GetAddr(), region.buffer.GetSize(), {{{region.lkey, region.rkey}}}};
  entity_.localBufferNum = static_cast<uint32_t>(local_.size());
  entity_.localBufferAddr = local_.data();
  entity_.remoteBufferNum = static_cast<uint32_t>(remote_.size());
  entity_.remoteBufferAddr = remote_.data();
}

}  // namespace hcclsim
