#pragma once

#include <cstdint>

#include "hccl_core/platform/roce_nic.h"
#include "hccl_core/types/ids.h"

// What the host hands a kernel so that it can drive a queue pair. The names are Ascend C's. Queues and their
// counters lie in memory that the kernel can reach; registered buffers are device addresses.
namespace AscendC {  // NOLINT(readability-identifier-naming)

struct RoceSqContext {
  uint64_t sqVa = 0;
  uint64_t dbVa = 0;  // 8 bytes.
  uint32_t wqeSize = 0;
  uint32_t depth = 0;
  uint32_t qpn = 0;
  uint64_t headAddr = 0;  // A uint32_t, as is each tail.
  uint64_t tailAddr = 0;
  int8_t dbMode = 0;  // 0, the hardware doorbell, is the only mode modelled.
  uint8_t sl = 0;
};

struct RoceCqContext {
  uint64_t cqVa = 0;
  uint64_t dbVa = 0;  // 4 bytes; optional.
  uint32_t cqeSize = 0;
  uint32_t cqDepth = 0;
  uint32_t cqn = 0;
  uint64_t tailAddr = 0;
};

struct SqContext {
  struct {
    RoceSqContext roceSq;
  } contextInfo;
};

struct CqContext {
  struct {
    RoceCqContext roceCq;
  } contextInfo;
};

enum class RegedBufferType : int8_t { REGED_BUFFER_INVALID = -1, REGED_BUFFER_RMA };

struct ProtectionInfo {
  struct {
    struct {
      uint32_t lkey = 0;
      uint32_t rkey = 0;
    } roce;
  } memInfo;
};

struct RegedBufferEntity {
  RegedBufferType type = RegedBufferType::REGED_BUFFER_INVALID;
  struct {
    struct {
      hccl::Address addr = 0;
      hccl::Bytes size = 0;
      ProtectionInfo protectionInfo;
    } rma;
  } bufferInfo;
};

// Only the first send queue and the first completion queue are used.
struct ChannelEntity {
  uint32_t sqNum = 0;
  uint32_t cqNum = 0;
  SqContext* sqContextAddr = nullptr;
  CqContext* cqContextAddr = nullptr;
  uint32_t localBufferNum = 0;
  RegedBufferEntity* localBufferAddr = nullptr;
  uint32_t remoteBufferNum = 0;
  RegedBufferEntity* remoteBufferAddr = nullptr;
  // Not Ascend C's: on hardware, the store to dbVa itself reaches the NIC.
  hccl::RoceNic* nic = nullptr;
};

// The address of a ChannelEntity.
using ChannelHandle = uint64_t;

}  // namespace AscendC
