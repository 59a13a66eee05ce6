#pragma once

#include <utility>
#include <vector>

#include "hccl_core/types/ids.h"
#include "tools/scenario/field.h"
#include "tools/scenario/scenario.h"

namespace hcclsim {

// `3`, `0-7`, `0-63:8` (every eighth), `all`, or several of them in a list or between commas. The ranks are
// distinct, below `rank_count`, and in the order given. `noun` says what is counted, and may stand before a
// number: `rank3`.
std::vector<hccl::RankId> ReadRankSet(const Field& field, hccl::RankId rank_count,
                                      std::string_view noun = "rank");

// Turns the cluster ranks that a scenario names into indices in one group.
class GroupIndex {
 public:
  explicit GroupIndex(const RankGroup& group);

  hccl::RankId size() const { return static_cast<hccl::RankId>(by_rank_.size()); }
  // Fails at `field` for a rank outside the group.
  hccl::RankId IndexOf(uint64_t rank, const Field& field) const;
  hccl::RankId Read(const Field& field) const { return IndexOf(field.Integer(), field); }

 private:
  std::string name_;
  std::vector<std::pair<hccl::RankId, hccl::RankId>> by_rank_;
};

}  // namespace hcclsim
