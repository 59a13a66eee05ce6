#include "hccl_core/platform/roce_queue.h"

#include <algorithm>
#include <numeric>

namespace hccl {
namespace {

struct EntryField {
  size_t offset;
  size_t size;

  void Store(uint8_t* entry, uint64_t value) const { StoreBigEndian(value, {entry + offset, size}); }

  template <typename Value = uint32_t>
  Value Load(const uint8_t* entry) const {
    uint64_t value = 0;
    for (size_t i = 0; i < size; ++i) value = (value << 8U) | entry[offset + i];
    return static_cast<Value>(value);
  }
};

constexpr EntryField kHeader = {0, 1};
constexpr EntryField kLength = {4, 4};

constexpr EntryField kWantsCompletion = {1, 1};
constexpr EntryField kRemoteAddress = {8, 8};
constexpr EntryField kLocalAddress = {16, 8};
constexpr EntryField kRemoteKey = {24, 4};
constexpr EntryField kLocalKey = {28, 4};

constexpr EntryField kStatus = {1, 1};
constexpr EntryField kQpn = {8, 4};
constexpr EntryField kCounter = {12, 4};

constexpr uint32_t kOwnerBit = 0x80;
// Any other type, be it 0 or the hardware's 0x1F, marks a slot that holds no completion.
constexpr uint32_t kDoneType = 0x01;
constexpr uint32_t kErrorType = 0x1E;

constexpr uint32_t Header(bool owner, uint32_t type) { return (owner ? kOwnerBit : 0) | type; }

}  // namespace

std::string_view Describe(CompletionStatus status) {
  switch (status) {
    case CompletionStatus::kSuccess:
      return "success";
    case CompletionStatus::kLocalProtection:
      return "the NIC has no local region with that key and range";
    case CompletionStatus::kRemoteAccess:
      return "the peer has no region with that key and range";
    case CompletionStatus::kFlushed:
      return "an earlier request stopped the queue pair";
    default:
      return "the NIC found no valid request in the slot";
  }
}

std::optional<QueueRings> QueueRings::Make(EntryRing send, EntryRing completion) {
  constexpr uint64_t kCounterValues = uint64_t{1} << 32U;
  const uint64_t lap = std::lcm(uint64_t{send.depth}, uint64_t{completion.depth});
  if (send.base == nullptr || completion.base == nullptr || send.entry_size < kWorkRequestBytes ||
      completion.entry_size < kCompletionBytes || lap == 0 || lap > kCounterValues / 2) {
    return std::nullopt;
  }
  return QueueRings(send, completion, kCounterValues - (kCounterValues % (2 * lap)));
}

void StoreBigEndian(uint64_t value, std::span<uint8_t> bytes) {
  for (size_t i = bytes.size(); i-- > 0; value >>= 8U) bytes[i] = static_cast<uint8_t>(value);
}

void Encode(const WorkRequest& request, bool owner, uint8_t* entry) {
  std::fill_n(entry, kWorkRequestBytes, 0);
  kHeader.Store(entry, Header(owner, static_cast<uint32_t>(request.opcode)));
  kWantsCompletion.Store(entry, 1);
  kLength.Store(entry, request.length);
  kRemoteAddress.Store(entry, request.remote);
  kLocalAddress.Store(entry, request.local);
  kRemoteKey.Store(entry, request.rkey);
  kLocalKey.Store(entry, request.lkey);
}

std::optional<WorkRequest> DecodeWorkRequest(const uint8_t* entry, bool owner) {
  for (const RoceOpcode opcode : {RoceOpcode::kWrite, RoceOpcode::kRead}) {
    if (kHeader.Load(entry) != Header(owner, static_cast<uint32_t>(opcode))) continue;
    if (kLength.Load(entry) > kMaxRoceMessage) break;
    return WorkRequest{.opcode = opcode,
                       .length = kLength.Load(entry),
                       .local = kLocalAddress.Load<Address>(entry),
                       .remote = kRemoteAddress.Load<Address>(entry),
                       .lkey = kLocalKey.Load(entry),
                       .rkey = kRemoteKey.Load(entry)};
  }
  return std::nullopt;
}

void Encode(const Completion& completion, bool owner, uint8_t* entry) {
  std::fill_n(entry, kCompletionBytes, 0);
  kHeader.Store(entry,
                Header(owner, completion.status == CompletionStatus::kSuccess ? kDoneType : kErrorType));
  kStatus.Store(entry, static_cast<uint8_t>(completion.status));
  kLength.Store(entry, completion.length);
  kQpn.Store(entry, completion.qpn);
  kCounter.Store(entry, completion.counter);
}

std::optional<Completion> DecodeCompletion(const uint8_t* entry, bool owner) {
  const uint32_t header = kHeader.Load(entry);
  if (header != Header(owner, kDoneType) && header != Header(owner, kErrorType)) return std::nullopt;
  const auto reason = std::max(kStatus.Load<CompletionStatus>(entry), CompletionStatus::kBadRequest);
  return Completion{.status = header == Header(owner, kDoneType) ? CompletionStatus::kSuccess : reason,
                    .qpn = kQpn.Load(entry),
                    .counter = kCounter.Load(entry),
                    .length = kLength.Load(entry)};
}

}  // namespace hccl
