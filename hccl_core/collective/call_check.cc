#include "hccl_core/collective/call_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "hccl_core/collective/plan.h"
#include "hccl_core/communicator/communicator.h"
#include "hccl_core/types/errors.h"

namespace hccl {
namespace {

constexpr uint64_t kMaxCount = 0x7FFFFFFFF;

template <typename Exception = InvalidParamsException>
void Require(bool holds, const Call& call, const std::string& complaint) {
  if (!holds) throw Exception(fmt::format("EI0003: {}: {}", Name(call.op), complaint));
}

std::string NamesOf(EnumSet<DataType> types) {
  std::string names;
  for (size_t type = 0; type < kDataTypes.size(); ++type) {
    if (types.Contains(static_cast<DataType>(type)))
      names += fmt::format("{}{}", names.empty() ? "" : ", ", kDataTypes[type].name);
  }
  return names;
}

void CheckTypes(const Call& call, const Communicator& communicator) {
  const Capabilities& chip = communicator.capabilities();
  const std::string_view name = Name(communicator.device_type());
  const bool uneven = call.op == Op::kReduceScatterV;
  const EnumSet<DataType> types = uneven             ? chip.unevenly_reducible
                                  : Reduces(call.op) ? chip.reducible
                                                     : chip.movable;
  if (!types.Contains(call.data_type)) {
    Require<NotSupportException>(false, call,
                                 fmt::format("chip {} does not take the data type {}; expected one of {}",
                                             name, Name(call.data_type), NamesOf(types)));
  }
  if (!Reduces(call.op)) return;
  const bool lacks_product =
      chip.without_product.Contains(call.data_type) || (uneven && !chip.uneven_product);
  Require<NotSupportException>(
      call.reduce_op != ReduceOp::EQUAL && (call.reduce_op != ReduceOp::PROD || !lacks_product), call,
      fmt::format("chip {} does not take the reduction {} of {}", name, Name(call.reduce_op),
                  Name(call.data_type)));
}

void CheckCluster(const Call& call, const Communicator& communicator) {
  const DevType chip = communicator.device_type();
  const bool uneven_blocks = call.op == Op::kReduceScatterV || call.op == Op::kAllGatherV;
  Require<NotSupportException>(
      chip != DevType::DEV_TYPE_910 || (!uneven_blocks && call.op != Op::kAllToAllVC), call,
      "chip 910 does not have this op");
  if (!uneven_blocks) return;
  Require<NotSupportException>(chip != DevType::DEV_TYPE_910B || communicator.hierarchy().equal_modules, call,
                               "chip a2 runs it on equal servers only");
  Require<NotSupportException>(chip != DevType::DEV_TYPE_910_93 || communicator.hierarchy().servers == 1,
                               call, "chip a3 runs it on one server only");
}

void CheckMessages(const Call& call, RankId ranks) {
  Require(call.op == Op::kBatchSendRecv ||
              (call.messages.size() == 1 && call.messages.front().is_send == (call.op == Op::kSend)),
          call, "expected exactly one message, of its own kind");
  for (const Message& message : call.messages) {
    if (message.peer >= ranks)
      Require(false, call, fmt::format("peer {} is not among the {} ranks", message.peer, ranks));
  }
}

void CheckCounts(const Call& call, RankId ranks) {
  const bool per_pair = call.op == Op::kAllToAllV || call.op == Op::kAllToAllVC;
  const bool per_rank = call.op == Op::kReduceScatterV || call.op == Op::kAllGatherV;
  const size_t expected = per_pair ? size_t{ranks} * ranks : per_rank ? ranks : 0;
  Require(call.counts.empty() || call.counts.size() == expected, call,
          fmt::format("expected {} counts, not {}", expected, call.counts.size()));

  uint64_t largest = call.count;
  uint64_t in_messages = 0;
  for (const uint64_t count : call.counts) largest = std::max(largest, count);
  for (const Message& message : call.messages) {
    largest = std::max(largest, message.count);
    in_messages += message.count;
  }
  Require(largest <= kMaxCount, call,
          fmt::format("the count {} is above HCCL's limit of {}", largest, kMaxCount));
  const uint64_t blocks = HasBlocks(call.op) || IsAllToAll(call.op) ? ranks : 1;
  Require(std::max(largest * blocks, in_messages) * SizeOf(call.data_type) <= kMaxBufferBytes, call,
          "a buffer would pass the limit of 64 TiB");
}

}  // namespace

void CheckCall(const Call& call, const Communicator& communicator) {
  const RankId ranks = communicator.size();
  CheckCluster(call, communicator);
  if (call.op != Op::kBarrier) CheckTypes(call, communicator);
  CheckCounts(call, ranks);
  if (IsPointToPoint(call.op)) CheckMessages(call, ranks);
  Require(!HasRoot(call.op) || call.root < ranks, call,
          fmt::format("root {} is not among the {} ranks", call.root, ranks));
  Require(!call.in_place || (!IsAllToAll(call.op) && !IsPointToPoint(call.op)), call,
          "it cannot run in place");
}

void CheckOwnMessages(const Call& call, RankId rank) {
  std::vector<uint64_t> sent;
  std::vector<uint64_t> received;
  for (const Message& message : call.messages) {
    if (message.peer == rank) (message.is_send ? sent : received).push_back(message.count);
  }
  Require(sent == received, call,
          "a message to the rank itself needs its other half, of the same count, in the same batch");
}

}  // namespace hccl
