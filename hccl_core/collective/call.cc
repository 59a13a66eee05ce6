#include "hccl_core/collective/call.h"

#include <algorithm>
#include <numeric>

namespace hccl {
namespace {

uint64_t CountBefore(const Call& call, RankId rank) {
  if (call.counts.empty()) return call.count * rank;
  return std::accumulate(call.counts.begin(), call.counts.begin() + rank, uint64_t{0});
}

}  // namespace

BufferSizes BuffersOf(const Call& call, RankId rank, RankId rank_count) {
  const Bytes element = SizeOf(call.data_type);
  BufferSizes sizes{.shared = call.in_place || call.op == Op::kBroadcast};
  switch (call.op) {
    case Op::kAllReduce:
    case Op::kBroadcast:
    case Op::kReduce:
      sizes.input = sizes.output = call.count * element;
      break;
    case Op::kReduceScatter:
    case Op::kReduceScatterV:
    case Op::kScatter:
      sizes.input = CountBefore(call, rank_count) * element;
      sizes.output = BlockCount(call, rank) * element;
      if (sizes.shared) sizes.output_offset = CountBefore(call, rank) * element;
      break;
    case Op::kAllGather:
    case Op::kAllGatherV:
      sizes.input = BlockCount(call, rank) * element;
      sizes.output = CountBefore(call, rank_count) * element;
      if (sizes.shared) sizes.input_offset = CountBefore(call, rank) * element;
      break;
    case Op::kAllToAll:
    case Op::kAllToAllV:
    case Op::kAllToAllVC:
      for (RankId peer = 0; peer < rank_count; ++peer) {
        sizes.input += PairCount(call, rank, peer, rank_count) * element;
        sizes.output += PairCount(call, peer, rank, rank_count) * element;
      }
      break;
    case Op::kSend:
    case Op::kRecv:
    case Op::kBatchSendRecv:
      for (const Message& message : call.messages) {
        (message.is_send ? sizes.input : sizes.output) += message.count * element;
      }
      break;
    case Op::kBarrier:
      break;
  }
  return sizes;
}

bool IsEmpty(const Call& call) {
  return call.op != Op::kBarrier && call.count == 0 &&
         std::ranges::all_of(call.counts, [](uint64_t count) { return count == 0; }) &&
         std::ranges::all_of(call.messages, [](const Message& message) { return message.count == 0; });
}

}  // namespace hccl
