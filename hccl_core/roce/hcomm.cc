#include "hccl_core/roce/hcomm.h"

#include <algorithm>
#include <optional>
#include <span>

#include "hccl_core/types/data_slice.h"

namespace AscendC {  // NOLINT(readability-identifier-naming)
namespace {

// Empty if all went well.
using Failure = std::string_view;

constexpr uint32_t kScratchBytes = 512;
constexpr uintptr_t kScratchAlignment = 32;
constexpr size_t kCompletionScratch = 128;
constexpr uint32_t kCompletionsPerWait = 100;
constexpr Failure kNoCompletion =
    "a request never completes: it was not committed, or the peer is unreachable";

template <typename Value>
Value* At(uint64_t address) {
  return reinterpret_cast<Value*>(address);  // NOLINT(performance-no-int-to-ptr)
}

const ProtectionInfo* FindKeys(const RegedBufferEntity* table, uint32_t count, hccl::Address address,
                               hccl::Bytes length) {
  for (const RegedBufferEntity& buffer : std::span(table, table == nullptr ? 0 : count)) {
    const auto& rma = buffer.bufferInfo.rma;
    if (buffer.type == RegedBufferType::REGED_BUFFER_RMA &&
        hccl::DataBuffer(rma.addr, rma.size).Contains({address, length})) {
      return &rma.protectionInfo;
    }
  }
  return nullptr;
}

// The kernel's side of a channel that has been checked.
struct Queues {
  uint32_t head() const { return rings.Advance(*At<uint32_t>(sq.headAddr), 0); }
  uint32_t tail() const { return rings.Advance(*At<uint32_t>(cq.tailAddr), 0); }
  uint32_t outstanding() const { return rings.Distance(tail(), head()); }

  Failure Post(hccl::WorkRequest request) const {
    const ProtectionInfo* local =
        FindKeys(entity.localBufferAddr, entity.localBufferNum, request.local, request.length);
    const ProtectionInfo* remote =
        FindKeys(entity.remoteBufferAddr, entity.remoteBufferNum, request.remote, request.length);
    if (local == nullptr) return "no registered local buffer holds the whole range";
    if (remote == nullptr) return "no registered remote buffer holds the whole range";
    request.lkey = local->memInfo.roce.lkey;
    request.rkey = remote->memInfo.roce.rkey;
    if (const Failure failure = MakeRoom(); !failure.empty()) return failure;

    Encode(request, rings.send().Owner(head()), scratch);
    std::copy_n(scratch, hccl::kWorkRequestBytes, rings.send().Slot(head()));
    *At<uint32_t>(sq.headAddr) = rings.Advance(head(), 1);
    return {};
  }

  Failure MakeRoom() const {
    if (outstanding() < rings.capacity()) return {};
    const Failure failure = Consume(std::min(outstanding(), kCompletionsPerWait));
    // Requests that await their commit may stay, as long as a slot has come free.
    return failure == kNoCompletion && outstanding() < rings.capacity() ? Failure() : failure;
  }

  void RingDoorbell() const {
    const uint64_t word = hccl::Doorbell{sq.qpn, sq.sl, head()}.Encode();
    hccl::StoreBigEndian(word, {At<uint8_t>(sq.dbVa), sizeof word});
    entity.nic->RingDoorbell(word);
  }

  Failure Consume(uint32_t count) const {
    uint8_t* copy = scratch + kCompletionScratch;
    while (count > 0) {
      std::copy_n(rings.completion().Slot(tail()), hccl::kCompletionBytes, copy);
      const std::optional<hccl::Completion> completion =
          hccl::DecodeCompletion(copy, rings.completion().Owner(tail()));
      if (!completion) {
        if (entity.nic->AwaitCompletion()) continue;
        return kNoCompletion;
      }
      if (completion->status != hccl::CompletionStatus::kSuccess) return Describe(completion->status);
      const uint32_t next = rings.Advance(tail(), 1);
      *At<uint32_t>(cq.tailAddr) = next;
      *At<uint32_t>(sq.tailAddr) = next;
      if (cq.dbVa != 0) hccl::StoreBigEndian(next & 0xFFFFFFU, {At<uint8_t>(cq.dbVa), sizeof next});
      --count;
    }
    return {};
  }

  const ChannelEntity& entity;
  const RoceSqContext& sq;
  const RoceCqContext& cq;
  hccl::QueueRings rings;
  uint8_t* scratch;
};

}  // namespace

template <typename Action>
int32_t Hcomm<COMM_PROTOCOL_ROCE>::OnChannel(ChannelHandle channel, Action action) {
  if (scratch_ == nullptr) return Fail("Init has not succeeded");
  const auto* entity = At<const ChannelEntity>(channel);
  if (entity == nullptr || entity->sqNum == 0 || entity->cqNum == 0 || entity->sqContextAddr == nullptr ||
      entity->cqContextAddr == nullptr || entity->nic == nullptr) {
    return Fail("the channel is null, or lacks a send queue, a completion queue or a NIC");
  }
  const RoceSqContext& sq = entity->sqContextAddr->contextInfo.roceSq;
  const RoceCqContext& cq = entity->cqContextAddr->contextInfo.roceCq;
  const std::optional<hccl::QueueRings> rings = hccl::QueueRings::Make(
      {At<uint8_t>(sq.sqVa), sq.wqeSize, sq.depth}, {At<uint8_t>(cq.cqVa), cq.cqeSize, cq.cqDepth});
  if (!rings || sq.dbVa == 0 || sq.headAddr == 0 || sq.tailAddr == 0 || cq.tailAddr == 0 ||
      sq.qpn > hccl::Doorbell::kMaxQpn) {
    return Fail("a queue context has a null address, or an impossible entry size, depth or qpn");
  }
  if (sq.dbMode != 0) return Fail("only dbMode 0, the hardware doorbell, is modelled");
  const Failure failure = action(Queues{*entity, sq, cq, *rings, scratch_});
  return failure.empty() ? 0 : Fail(failure);
}

int32_t Hcomm<COMM_PROTOCOL_ROCE>::Init(uint8_t* buffer, uint32_t len) {
  if (buffer == nullptr || len < kScratchBytes) return Fail("the scratch buffer needs at least 512 bytes");
  scratch_ = buffer + (-reinterpret_cast<uintptr_t>(buffer) % kScratchAlignment);
  return 0;
}

int32_t Hcomm<COMM_PROTOCOL_ROCE>::Post(ChannelHandle channel, hccl::WorkRequest request, uint64_t len,
                                        bool commit) {
  if (request.local == 0 || request.remote == 0) return Fail("an address is null");
  if (len > hccl::kMaxRoceMessage) return Fail("one request moves at most 2 GiB");
  request.length = static_cast<uint32_t>(len);
  return OnChannel(channel, [&](const Queues& queues) {
    const Failure failure = queues.Post(request);
    if (failure.empty() && commit) queues.RingDoorbell();
    return failure;
  });
}

int32_t Hcomm<COMM_PROTOCOL_ROCE>::Commit(ChannelHandle channel) {
  return OnChannel(channel, [](const Queues& queues) {
    queues.RingDoorbell();
    return Failure();
  });
}

int32_t Hcomm<COMM_PROTOCOL_ROCE>::Drain(ChannelHandle channel) {
  return OnChannel(channel, [](const Queues& queues) { return queues.Consume(queues.outstanding()); });
}

}  // namespace AscendC
