#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "sim/engine.h"

namespace hcclsim {

// A table that grows without moving, so that it never needs twice its room. Index 0 means none.
template <typename Item>
class Arena {
 public:
  Arena() { Add({}); }

  uint32_t Add(const Item& item) {
    if (size_ % kBlockItems == 0) {
      if (size_ == kMostItems) throw sim::Unsupported("the proof passes its limit of 2^28 recorded events");
      blocks_.push_back(std::make_unique<Block>());
    }
    (*this)[size_] = item;
    return size_++;
  }
  Item& operator[](uint32_t index) { return (*blocks_[index / kBlockItems])[index % kBlockItems]; }
  const Item& operator[](uint32_t index) const {
    return (*blocks_[index / kBlockItems])[index % kBlockItems];
  }

 private:
  static constexpr uint32_t kBlockItems = 2048;
  static constexpr uint32_t kMostItems = 1U << 28U;
  using Block = std::array<Item, kBlockItems>;

  std::vector<std::unique_ptr<Block>> blocks_;
  uint32_t size_ = 0;
};

}  // namespace hcclsim
