#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "hccl_core/types/id_map.h"
#include "hccl_core/types/ids.h"
#include "tools/check/arena.h"

namespace hcclsim {

// Equal multisets of one communicator's ranks have equal ids. 0 is the empty one.
using MultisetId = uint32_t;

// Multisets as binary tries in which equal subtrees are stored once. A run or a stride of ranks then takes a
// few nodes, whatever its length. `size` is the communicator's.
class RankMultisets {
 public:
  MultisetId Only(hccl::RankId rank, hccl::RankId size);
  // Each rank once.
  MultisetId All(hccl::RankId size);
  MultisetId Sum(MultisetId left, MultisetId right);
  // How often each rank occurs.
  std::vector<uint32_t> Counts(MultisetId set, hccl::RankId size) const;

 private:
  MultisetId Join(MultisetId low, MultisetId high);

  Arena<std::pair<MultisetId, MultisetId>> halves_;
  hccl::IdMap<uint64_t, MultisetId> joined_;
  hccl::IdMap<uint64_t, MultisetId> sums_;
  hccl::IdMap<uint64_t, MultisetId> singles_;
};

}  // namespace hcclsim
