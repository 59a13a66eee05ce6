#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "hccl_core/roce/channel.h"
#include "models/nic/queue_consumer.h"

namespace hcclsim {

struct KernelQueueSpec {
  uint32_t send_depth = 128;
  uint32_t completion_depth = 128;
  uint32_t first_counter = 0;
};

// What the host sets up so that a kernel on `rank` can reach `peer` through AscendC::Hcomm: a queue pair, its
// queues, and the tables of registered buffers.
class KernelChannel {
 public:
  // Throws hccl::InvalidParamsException for bad ranks, or a depth outside 1 to 32768.
  KernelChannel(Machine& machine, const MemoryRegions& regions, hccl::RankId rank, hccl::RankId peer,
                KernelQueueSpec spec = {});

  // Tells the kernel of a region of either end.
  void Add(const MemoryRegion& region);

  AscendC::ChannelEntity& entity() { return entity_; }
  AscendC::ChannelHandle handle() { return reinterpret_cast<AscendC::ChannelHandle>(&entity_); }

 private:
  hccl::RankId rank_;
  hccl::RankId peer_;
  hccl::ConnectionId connection_;
  std::vector<uint8_t> requests_;
  std::vector<uint8_t> completions_;
  QueueConsumer consumer_;
  std::array<uint8_t, 8> doorbell_ = {};
  uint32_t head_;
  uint32_t tail_;
  AscendC::SqContext send_;
  AscendC::CqContext completion_;
  std::vector<AscendC::RegedBufferEntity> local_;
  std::vector<AscendC::RegedBufferEntity> remote_;
  AscendC::ChannelEntity entity_;
};

}  // namespace hcclsim
