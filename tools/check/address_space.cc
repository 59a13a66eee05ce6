#include "tools/check/address_space.h"

#include <fmt/core.h>

#include <array>

#include "models/device/device.h"

namespace hcclsim {
namespace {

uint64_t KeyOf(CommunicatorId communicator, hccl::RankId rank) {
  return (uint64_t{communicator} << 32U) | rank;
}

}  // namespace

void AddressSpace::Add(const CommunicatorEvent& communicator) {
  if (communicator.id >= communicators_.size()) communicators_.resize(communicator.id + 1);
  communicators_[communicator.id] = communicator;
  for (size_t index = 0; index < communicator.ranks.size(); ++index)
    staging_[KeyOf(communicator.id, communicator.ranks[index])] = communicator.staging[index];
}

std::string AddressSpace::Violation(const CallEvent& call, DeviceRange extent) const {
  using hccl::DataBuffer;
  const DataBuffer range(extent.address, extent.size);
  const bool is_own = extent.rank == call.rank;
  const auto staging = staging_.find(KeyOf(call.communicator, extent.rank));
  // Indexed by BufferType.
  const std::array buffers = {is_own ? DataBuffer(call.input, call.input_size) : DataBuffer(),
                              is_own ? DataBuffer(call.output, call.output_size) : DataBuffer(),
                              staging != staging_.end() ? staging->second : DataBuffer()};
  for (const DataBuffer& buffer : buffers) {
    if (buffer.Contains(range)) return {};
  }
  for (size_t type = 0; type < buffers.size(); ++type) {
    const hccl::Address start = buffers[type].GetAddr();
    if (start == 0 || extent.address < start || start >> kOffsetBits != extent.address >> kOffsetBits)
      continue;
    return fmt::format("[{}, {}) of rank {}'s {}, which has {} bytes", extent.address - start,
                       extent.address - start + extent.size, extent.rank,
                       Name(static_cast<hccl::BufferType>(type)), buffers[type].GetSize());
  }
  return fmt::format("{} bytes at {:#x} on rank {}, {}", extent.size, extent.address, extent.rank,
                     is_own ? "which lie in no buffer of this call"
                            : "for which it has no key: peers share only their scratch buffer");
}

}  // namespace hcclsim
