#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hccl_core/types/ids.h"
#include "sim/units.h"

namespace hcclsim {

// Ascending, each once.
std::vector<hccl::RankId> Distinct(std::vector<hccl::RankId> ranks);
// "rank 3" or "ranks 0-2, 5", in a few words however many there are.
std::string RanksText(std::vector<hccl::RankId> ranks);
// In the largest unit that keeps it at 1 or above.
std::string TimeText(Duration time);
// The first few items, and how many more there are.
std::string ShortList(const std::vector<std::string>& items, std::string_view separator);

}  // namespace hcclsim
