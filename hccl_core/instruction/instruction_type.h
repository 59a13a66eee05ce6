#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace hccl {

// Upstream's numbering. CCU_INS, AICPU_INS and AIV_INS launch device programs, and have no class here.
enum class InstructionType : uint8_t {
  LOCAL_COPY,
  LOCAL_REDUCE,
  LOCAL_POST_TO,
  LOCAL_WAIT_FROM,
  LOCAL_WAIT_GROUP,
  LOCAL_BCAST_POST,
  POST_READY,
  WAIT_READY,
  POST_FIN,
  WAIT_FIN,
  WAIT_GROUP_FIN,
  POST_FIN_ACK,
  WAIT_FIN_ACK,
  READ,
  READ_REDUCE,
  BATCH_READ,
  WRITE,
  WRITE_REDUCE,
  BATCH_WRITE,
  WRITE_WITH_FIN,
  WRITE_REDUCE_WITH_FIN,
  CCU_INS,
  AICPU_INS,
  LOCAL_COPY_EXTEND,
  WRITE_EXTEND,
  WRITE_REDUCE_EXTEND,
  WRITE_REDUCE_WITH_FIN_EXTEND,
  READ_EXTEND,
  READ_REDUCE_EXTEND,
  WRITE_WITH_FIN_EXTEND,
  BATCH_ONE_SIDED_WRITE,
  BATCH_ONE_SIDED_READ,
  AIV_INS,
  STREAM_SYNC,
  AICPU_REDUCE,
  PRE_STREAM_SYNC,
};

// Indexed by InstructionType.
inline constexpr std::array<std::string_view, 36> kInstructionNames = {"LocalCopy",
                                                                       "LocalReduce",
                                                                       "LocalPostTo",
                                                                       "LocalWaitFrom",
                                                                       "LocalWaitGroup",
                                                                       "LocalBcastPost",
                                                                       "PostReady",
                                                                       "WaitReady",
                                                                       "PostFin",
                                                                       "WaitFin",
                                                                       "WaitGroupFin",
                                                                       "PostFinAck",
                                                                       "WaitFinAck",
                                                                       "Read",
                                                                       "ReadReduce",
                                                                       "BatchRead",
                                                                       "Write",
                                                                       "WriteReduce",
                                                                       "BatchWrite",
                                                                       "WriteWithFin",
                                                                       "WriteReduceWithFin",
                                                                       "Ccu",
                                                                       "Aicpu",
                                                                       "LocalCopyExtend",
                                                                       "WriteExtend",
                                                                       "WriteReduceExtend",
                                                                       "WriteReduceWithFinExtend",
                                                                       "ReadExtend",
                                                                       "ReadReduceExtend",
                                                                       "WriteWithFinExtend",
                                                                       "BatchOneSidedWrite",
                                                                       "BatchOneSidedRead",
                                                                       "Aiv",
                                                                       "StreamSync",
                                                                       "AicpuReduce",
                                                                       "PreStreamSync"};

constexpr std::string_view Name(InstructionType type) { return kInstructionNames[static_cast<size_t>(type)]; }

}  // namespace hccl
