#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hccl_core/types/data_type.h"
#include "hccl_core/types/ids.h"

namespace hccl {

class Catalog;

enum class Op : uint8_t {
  kAllReduce,
  kReduceScatter,
  kReduceScatterV,
  kAllGather,
  kAllGatherV,
  kBroadcast,
  kReduce,
  kScatter,
  kAllToAll,
  kAllToAllV,
  kAllToAllVC,
  kSend,
  kRecv,
  kBatchSendRecv,
  kBarrier,
};

// Indexed by Op.
inline constexpr std::array<std::string_view, 15> kOpNames = {
    "all_reduce", "reduce_scatter",  "reduce_scatter_v", "all_gather",   "all_gather_v",  "broadcast",
    "reduce",     "scatter",         "all_to_all",       "all_to_all_v", "all_to_all_vc", "send",
    "recv",       "batch_send_recv", "barrier"};

constexpr std::string_view Name(Op op) { return kOpNames[static_cast<size_t>(op)]; }

constexpr bool Reduces(Op op) {
  return op == Op::kAllReduce || op == Op::kReduceScatter || op == Op::kReduceScatterV || op == Op::kReduce;
}
constexpr bool HasRoot(Op op) { return op == Op::kBroadcast || op == Op::kReduce || op == Op::kScatter; }
constexpr bool IsAllToAll(Op op) {
  return op == Op::kAllToAll || op == Op::kAllToAllV || op == Op::kAllToAllVC;
}
constexpr bool IsPointToPoint(Op op) {
  return op == Op::kSend || op == Op::kRecv || op == Op::kBatchSendRecv;
}

// One message of a send, recv or batch_send_recv call.
struct Message {
  bool is_send = true;
  RankId peer = 0;
  uint64_t count = 0;
};

// The arguments of one HCCL call, without its buffers. Ranks are indices in the communicator, and counts are
// in elements. Blocks and messages lie back to back in the buffers, sends in the input and receives in the
// output.
struct Call {
  Op op = Op::kAllReduce;
  DataType data_type = DataType::FP32;
  ReduceOp reduce_op = ReduceOp::SUM;
  RankId root = 0;
  // As in the C interface: the whole vector for all_reduce, broadcast and reduce; one rank's block for
  // reduce_scatter, all_gather, scatter and all_to_all.
  uint64_t count = 0;
  // One per rank for reduce_scatter_v and all_gather_v; ranks x ranks, row = sender, for all_to_all_v and
  // _vc.
  std::vector<uint64_t> counts;
  // Exactly one for send and recv.
  std::vector<Message> messages;
  // The smaller buffer is this rank's part of the larger one. A broadcast is always in place.
  bool in_place = false;
  // Empty for HCCL's own choice, one name for a flat run, or one name per level, innermost first.
  std::vector<std::string> algorithm;
  // What else those names may stand for, beside the built-in algorithms.
  std::shared_ptr<const Catalog> catalog;
};

// Where a rank's input and output lie. In place they share one allocation, at these offsets.
struct BufferSizes {
  Bytes input = 0;
  Bytes output = 0;
  bool shared = false;
  Bytes input_offset = 0;
  Bytes output_offset = 0;
};

BufferSizes BuffersOf(const Call& call, RankId rank, RankId rank_count);

// Elements in the block that `rank` owns in a reduce_scatter, all_gather or scatter, V forms included.
inline uint64_t BlockCount(const Call& call, RankId rank) {
  return call.counts.empty() ? call.count : call.counts[rank];
}

// Elements that `from` gives `to` in any all-to-all.
inline uint64_t PairCount(const Call& call, RankId from, RankId to, RankId rank_count) {
  return call.counts.empty() ? call.count : call.counts[(size_t{from} * rank_count) + to];
}

// A barrier reduces floats of its own.
inline Reduction ReductionOf(const Call& call) {
  return call.op == Op::kBarrier ? Reduction{} : Reduction{call.data_type, call.reduce_op};
}

// HCCL returns from such a call at once, without meeting the other ranks.
bool IsEmpty(const Call& call);

}  // namespace hccl
