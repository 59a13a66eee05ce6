#include "models/memory/real_memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "hccl_core/types/errors.h"
#include "models/device/device.h"
#include "models/memory/arithmetic.h"
#include "sim/engine.h"

namespace hcclsim {
namespace {

using hccl::Address;
using hccl::Bytes;
using hccl::RankId;

uint64_t AllocationKey(RankId rank, Address address) {
  return (uint64_t{rank} << (64 - kOffsetBits)) | (address >> kOffsetBits);
}

template <typename Map>
const typename Map::mapped_type* Find(const Map& map, uint64_t key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

}  // namespace

void RealMemory::Read(RankId rank, Address address, std::span<std::byte> bytes) const {
  const Pages* pages = Find(allocations_, AllocationKey(rank, address));
  while (!bytes.empty()) {
    const Bytes offset = address % kPageBytes;
    const Bytes size = std::min<Bytes>(bytes.size(), kPageBytes - offset);
    if (const Page* page = pages == nullptr ? nullptr : Find(*pages, address / kPageBytes)) {
      std::memcpy(bytes.data(), &(*page)[offset], size);
    } else {
      std::fill_n(bytes.data(), size, kPoison);
    }
    address += size;
    bytes = bytes.subspan(size);
  }
}

void RealMemory::Write(RankId rank, Address address, std::span<const std::byte> bytes) {
  Pages& pages = allocations_[AllocationKey(rank, address)];
  while (!bytes.empty()) {
    const Bytes offset = address % kPageBytes;
    const Bytes size = std::min<Bytes>(bytes.size(), kPageBytes - offset);
    auto page = pages.find(address / kPageBytes);
    if (page == pages.end()) {
      RequireRoom(kPageBytes);
      held_ += kPageBytes;
      page = pages.try_emplace(address / kPageBytes).first;
      page->second.fill(kPoison);
    }
    std::memcpy(&page->second[offset], bytes.data(), size);
    address += size;
    bytes = bytes.subspan(size);
  }
}

void RealMemory::RequireRoom(Bytes size) const {
  if (size <= limit_ - held_) return;
  throw sim::Unsupported(
      fmt::format("real data needs more than its limit of {} bytes for all ranks", limit_));
}

void RealMemory::OnTask(const TaskEvent& event) {
  const hccl::Task& task = event.task;
  if (!MovesData(task.kind) || !event.TookEffect()) return;
  if (Reduces(task.kind) && task.size % SizeOf(task.reduction.type) != 0) {
    throw hccl::InvalidParamsException(
        fmt::format("rank {} reduces {} bytes, which is not a whole number of {} elements", event.rank,
                    task.size, Name(task.reduction.type)));
  }
  // Both stay in the first-level cache, and join the elements that lie across two pages.
  Page source;
  Page target;
  for (Bytes done = 0; done < task.size; done += kPageBytes) {
    const Bytes size = std::min(kPageBytes, task.size - done);
    std::span<std::byte> moved(source.data(), size);
    Read(event.SourceRank(), task.source + done, moved);
    if (Reduces(task.kind)) {
      const std::span<std::byte> accumulator(target.data(), size);
      Read(event.TargetRank(), task.target + done, accumulator);
      ReduceElements(task.reduction, accumulator, moved);
      moved = accumulator;
    }
    Write(event.TargetRank(), task.target + done, moved);
  }
}

void RealMemory::OnCallEnd(const CallEvent& event) {
  Free(event.rank, event.input);
  Free(event.rank, event.output);
}

void RealMemory::Free(RankId rank, Address address) {
  if (const auto freed = allocations_.extract(AllocationKey(rank, address))) {
    held_ -= freed.mapped().size() * kPageBytes;
  }
}

}  // namespace hcclsim
