#pragma once

#include <cstdint>
#include <vector>

#include "hccl_core/types/data_slice.h"

namespace hcclsim {

// Device memory that a NIC may touch. Its own rank names it by `lkey`, and its peers by `rkey`.
struct MemoryRegion {
  hccl::RankId rank = 0;
  hccl::DataBuffer buffer;
  uint32_t lkey = 0;
  uint32_t rkey = 0;
};

// The regions that are registered with the NICs of a cluster. No key is given out twice.
class MemoryRegions {
 public:
  MemoryRegion Register(hccl::RankId rank, hccl::DataBuffer buffer) {
    const auto lkey = static_cast<uint32_t>(2 * regions_.size());
    return regions_.emplace_back(MemoryRegion{rank, buffer, lkey, lkey + 1});
  }
  void Deregister(const MemoryRegion& region) { regions_.at(region.lkey / 2).rank = hccl::kInvalidRank; }

  bool AllowsLocal(hccl::RankId rank, uint32_t lkey, hccl::DataBuffer range) const {
    return lkey % 2 == 0 && Holds(lkey / 2, rank, range);
  }
  bool AllowsRemote(hccl::RankId rank, uint32_t rkey, hccl::DataBuffer range) const {
    return rkey % 2 == 1 && Holds(rkey / 2, rank, range);
  }

 private:
  bool Holds(size_t index, hccl::RankId rank, hccl::DataBuffer range) const {
    return index < regions_.size() && regions_[index].rank == rank && regions_[index].buffer.Contains(range);
  }

  // The first stays unused, so that a key that was never filled in opens nothing.
  std::vector<MemoryRegion> regions_ = {{.rank = hccl::kInvalidRank}};
};

}  // namespace hcclsim
