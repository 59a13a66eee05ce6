#pragma once

#include <cstdint>
#include <string_view>

#include "hccl_core/platform/roce_queue.h"
#include "hccl_core/roce/channel.h"

namespace AscendC {  // NOLINT(readability-identifier-naming)

using GM_ADDR = hccl::Address;  // NOLINT(readability-identifier-naming)

enum CommProtocol : uint8_t { COMM_PROTOCOL_ROCE = 1 };

// A view of a core's own memory.
template <typename Element>
class LocalTensor {
 public:
  LocalTensor() = default;
  LocalTensor(Element* data, uint32_t size) : data_(data), size_(size) {}

  Element* GetPhyAddr() const { return data_; }
  uint32_t GetSize() const { return size_; }  // In elements.

 private:
  Element* data_ = nullptr;
  uint32_t size_ = 0;
};

template <CommProtocol kProtocol>
class Hcomm;

// One-sided transfers that a kernel posts straight into its NIC's queues. Calls return 0, or -1 with the
// reason in GetLastError().
template <>
class Hcomm<COMM_PROTOCOL_ROCE> {
 public:
  // Takes at least 512 bytes of scratch memory, which must outlive the calls below.
  int32_t Init(uint8_t* buffer, uint32_t len);
  template <typename Element>
  int32_t Init(const LocalTensor<Element>& buffer, uint32_t len) {
    return Init(reinterpret_cast<uint8_t*>(buffer.GetPhyAddr()),
                len < buffer.GetSize() ? len : buffer.GetSize());
  }

  // Each range must lie inside one registered buffer. Without `kCommit`, the request waits for a later
  // commit. On a full queue they first wait for completions.
  template <bool kCommit = true>
  int32_t WriteNbi(ChannelHandle channel, GM_ADDR dst, GM_ADDR src, uint64_t len) {
    return Post(channel, {.opcode = hccl::RoceOpcode::kWrite, .local = src, .remote = dst}, len, kCommit);
  }
  template <bool kCommit = true>
  int32_t ReadNbi(ChannelHandle channel, GM_ADDR dst, GM_ADDR src, uint64_t len) {
    return Post(channel, {.opcode = hccl::RoceOpcode::kRead, .local = dst, .remote = src}, len, kCommit);
  }
  template <bool kCommit = true>
  int32_t WriteWithNotifyNbi(ChannelHandle /*channel*/, GM_ADDR /*dst*/, GM_ADDR /*src*/, uint64_t /*len*/,
                             GM_ADDR /*notify_addr*/, uint64_t /*value*/) {
    return Fail("RoCE has no write with notify");
  }

  // Rings the doorbell for all requests so far.
  int32_t Commit(ChannelHandle channel);
  // Waits until all requests have completed. It does not commit them. After an error completion it keeps
  // failing.
  int32_t Drain(ChannelHandle channel);

  std::string_view GetLastError() const { return last_error_; }

 private:
  int32_t Post(ChannelHandle channel, hccl::WorkRequest request, uint64_t len, bool commit);
  template <typename Action>
  int32_t OnChannel(ChannelHandle channel, Action action);
  int32_t Fail(std::string_view reason) {
    last_error_ = reason;
    return -1;
  }

  uint8_t* scratch_ = nullptr;
  std::string_view last_error_;
};

}  // namespace AscendC
