#pragma once

#include <cstdint>
#include <vector>

#include "hccl_core/communicator/rank_info.h"

namespace hccl {

// A communicator's ranks grouped by module (a server, or half of a 16P box) and by superpod.
struct Hierarchy {
  // Ranks by superpod, then module, then device id.
  std::vector<RankId> order;
  std::vector<uint32_t> position;  // Of each rank in `order`.
  // Where each module and each superpod starts in `order`, and then the rank count.
  std::vector<uint32_t> module_starts;
  std::vector<uint32_t> superpod_starts;
  uint32_t servers = 0;
  bool equal_modules = true;
  bool equal_superpods = true;
  // Every device shares its package with another rank.
  bool whole_packages = true;

  uint32_t ranks() const { return static_cast<uint32_t>(order.size()); }
  uint32_t modules() const { return static_cast<uint32_t>(module_starts.size() - 1); }
  uint32_t superpods() const { return static_cast<uint32_t>(superpod_starts.size() - 1); }
  // Of the first module.
  uint32_t module_size() const { return module_starts[1]; }
};

Hierarchy GroupRanks(const std::vector<const RankInfo*>& ranks);

}  // namespace hccl
