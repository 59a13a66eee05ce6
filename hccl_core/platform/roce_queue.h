#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "hccl_core/types/ids.h"

// What a kernel and its NIC write for each other. Entries are big-endian, and their first byte holds the
// owner bit above an opcode or type. docs/library.md has the layouts.
namespace hccl {

inline constexpr uint32_t kWorkRequestBytes = 48;
inline constexpr uint32_t kCompletionBytes = 32;
inline constexpr Bytes kMaxRoceMessage = 2 * kGiB;

enum class RoceOpcode : uint8_t { kWrite = 4, kRead = 8 };

struct WorkRequest {
  RoceOpcode opcode = RoceOpcode::kWrite;
  uint32_t length = 0;
  Address local = 0;
  Address remote = 0;
  uint32_t lkey = 0;
  uint32_t rkey = 0;
};

enum class CompletionStatus : uint8_t {
  kSuccess,
  kBadRequest,
  kLocalProtection,
  kRemoteAccess,
  kFlushed,  // An earlier request failed, which stops the queue pair.
};

std::string_view Describe(CompletionStatus status);

struct Completion {
  CompletionStatus status = CompletionStatus::kSuccess;
  uint32_t qpn = 0;
  uint32_t counter = 0;  // Of the request.
  uint32_t length = 0;
};

struct Doorbell {
  static constexpr uint32_t kMaxQpn = (1U << 24U) - 1;

  constexpr uint64_t Encode() const {
    return (uint64_t{qpn} << 40U) | (uint64_t{service_level} << 32U) | head;
  }
  static constexpr Doorbell Decode(uint64_t word) {
    return {static_cast<uint32_t>(word >> 40U), static_cast<uint8_t>(word >> 32U),
            static_cast<uint32_t>(word)};
  }

  uint32_t qpn = 0;
  uint8_t service_level = 0;
  uint32_t head = 0;
};

// Entries in memory that both sides reach. Request number `counter` and its completion each have a slot.
struct EntryRing {
  uint8_t* Slot(uint32_t counter) const { return base + (size_t{counter % depth} * entry_size); }
  // Flips with each lap, which tells a new entry from the one that it replaces.
  bool Owner(uint32_t counter) const { return (counter / depth) % 2 != 0; }

  uint8_t* base = nullptr;
  uint32_t entry_size = 0;
  uint32_t depth = 0;
};

// A send queue and its completion queue, which go by one count of requests.
class QueueRings {
 public:
  // Unset for rings that cannot hold their entries, or that are too deep for a 32-bit counter.
  static std::optional<QueueRings> Make(EntryRing send, EntryRing completion);

  const EntryRing& send() const { return send_; }
  const EntryRing& completion() const { return completion_; }
  // The most requests that may be outstanding.
  uint32_t capacity() const { return send_.depth < completion_.depth ? send_.depth : completion_.depth; }

  // Counters wrap after the last pair of whole laps that fits in 32 bits. That is at 2^32 for depths that are
  // powers of two; other depths would skip slots there.
  uint32_t Advance(uint32_t counter, uint32_t steps) const {
    return static_cast<uint32_t>((uint64_t{counter} + steps) % period_);
  }
  uint32_t Distance(uint32_t from, uint32_t to) const {
    return static_cast<uint32_t>((to + period_ - (from % period_)) % period_);
  }

 private:
  QueueRings(EntryRing send, EntryRing completion, uint64_t period)
      : send_(send), completion_(completion), period_(period) {}

  EntryRing send_;
  EntryRing completion_;
  uint64_t period_;
};

void Encode(const WorkRequest& request, bool owner, uint8_t* entry);
void Encode(const Completion& completion, bool owner, uint8_t* entry);
// Unset unless `entry` holds a valid one with that owner bit.
std::optional<WorkRequest> DecodeWorkRequest(const uint8_t* entry, bool owner);
std::optional<Completion> DecodeCompletion(const uint8_t* entry, bool owner);

void StoreBigEndian(uint64_t value, std::span<uint8_t> bytes);

}  // namespace hccl
