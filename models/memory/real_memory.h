#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>

#include "models/observer.h"

namespace hcclsim {

// The bytes in every device's memory. Tasks move and reduce them as they take effect, and a call's buffers
// are freed when it ends. Only pages that were written take room.
class RealMemory final : public Observer {
 public:
  // What memory holds before it is written: a huge number, or a NaN, in every data type.
  static constexpr std::byte kPoison{0x7F};
  static constexpr hccl::Bytes kDefaultLimit = 4 * hccl::kGiB;

  // Holding more than `limit` for all ranks together throws sim::Unsupported.
  explicit RealMemory(hccl::Bytes limit = kDefaultLimit) : limit_(limit) {}

  void Read(hccl::RankId rank, hccl::Address address, std::span<std::byte> bytes) const;
  void Write(hccl::RankId rank, hccl::Address address, std::span<const std::byte> bytes);
  // Throws at once if `size` more bytes would pass the limit.
  void RequireRoom(hccl::Bytes size) const;
  hccl::Bytes held() const { return held_; }

  void OnTask(const TaskEvent& event) override;
  void OnCallEnd(const CallEvent& event) override;

 private:
  static constexpr hccl::Bytes kPageBytes = 4 * hccl::kKiB;
  using Page = std::array<std::byte, kPageBytes>;
  using Pages = std::unordered_map<uint64_t, Page>;

  void Free(hccl::RankId rank, hccl::Address address);

  hccl::Bytes limit_;
  hccl::Bytes held_ = 0;
  std::unordered_map<uint64_t, Pages> allocations_;
};

}  // namespace hcclsim
