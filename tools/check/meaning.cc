#include "tools/check/meaning.h"

#include <cstddef>
#include <cstdint>
#include <numeric>

#include "hccl_core/algorithms/program.h"

namespace hcclsim {
namespace {

using hccl::Op;
using hccl::RankId;

// The elements in the first `blocks` blocks of a row of the call's counts.
uint64_t ElementsBefore(const hccl::Call& call, size_t row_start, RankId blocks) {
  if (call.counts.empty()) return call.count * blocks;
  const uint64_t* row = &call.counts[row_start];
  return std::accumulate(row, row + blocks, uint64_t{0});
}

}  // namespace

bool PromisesResult(const CallEvent& event) {
  return event.call != nullptr && !IsEmpty(*event.call) &&
         (event.program == nullptr || event.program->promises_result);
}

std::vector<OutputRange> MeaningOf(const hccl::Call& call, RankId rank, RankId rank_count) {
  const hccl::Bytes element = SizeOf(call.data_type);
  std::vector<OutputRange> ranges;
  const auto append = [&](uint64_t count, RankId source, uint64_t first_element = 0) {
    const hccl::Bytes offset = ranges.empty() ? 0 : ranges.back().offset + ranges.back().size;
    if (count != 0) ranges.push_back({offset, count * element, source, first_element * element});
  };
  switch (call.op) {
    case Op::kAllReduce:
    case Op::kReduce:
      if (call.op == Op::kAllReduce || rank == call.root) append(call.count, OutputRange::kAllRanks);
      break;
    case Op::kBroadcast:
      append(call.count, call.root);
      break;
    case Op::kReduceScatter:
    case Op::kReduceScatterV:
      append(BlockCount(call, rank), OutputRange::kAllRanks, ElementsBefore(call, 0, rank));
      break;
    case Op::kScatter:
      append(call.count, call.root, call.count * rank);
      break;
    case Op::kAllGather:
    case Op::kAllGatherV:
      for (RankId peer = 0; peer < rank_count; ++peer) append(BlockCount(call, peer), peer);
      break;
    case Op::kAllToAll:
    case Op::kAllToAllV:
    case Op::kAllToAllVC:
      for (RankId peer = 0; peer < rank_count; ++peer) {
        append(PairCount(call, peer, rank, rank_count), peer,
               ElementsBefore(call, size_t{peer} * rank_count, rank));
      }
      break;
    case Op::kSend:
    case Op::kRecv:
    case Op::kBatchSendRecv:
      for (const hccl::Message& message : call.messages) {
        if (!message.is_send) append(message.count, message.peer);
      }
      break;
    case Op::kBarrier:
      break;
  }
  return ranges;
}

}  // namespace hcclsim
