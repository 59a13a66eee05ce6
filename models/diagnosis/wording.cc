#include "models/diagnosis/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace hcclsim {

std::vector<hccl::RankId> Distinct(std::vector<hccl::RankId> ranks) {
  std::ranges::sort(ranks);
  ranks.erase(std::ranges::unique(ranks).begin(), ranks.end());
  return ranks;
}

std::string RanksText(std::vector<hccl::RankId> ranks) {
  ranks = Distinct(std::move(ranks));
  std::vector<std::string> runs;
  for (size_t first = 0, last = 0; first < ranks.size(); first = ++last) {
    while (last + 1 < ranks.size() && ranks[last + 1] == ranks[last] + 1) ++last;
    runs.push_back(first == last ? fmt::format("{}", ranks[first])
                                 : fmt::format("{}-{}", ranks[first], ranks[last]));
  }
  return (ranks.size() == 1 ? "rank " : "ranks ") + ShortList(runs, ", ");
}

std::string TimeText(Duration time) {
  static constexpr std::array<std::string_view, 3> kUnits = {"us", "ms", "s"};
  double value = time.InMicroseconds();
  size_t unit = 0;
  for (; value >= 1000 && unit + 1 < kUnits.size(); ++unit) value /= 1000;
  return fmt::format("{:.7g} {}", value, kUnits[unit]);
}

std::string ShortList(const std::vector<std::string>& items, std::string_view separator) {
  constexpr size_t kShown = 8;
  std::string text;
  for (size_t i = 0; i < std::min(items.size(), kShown); ++i)
    text += fmt::format("{}{}", i == 0 ? "" : separator, items[i]);
  if (items.size() > kShown) text += fmt::format("{}... ({} more)", separator, items.size() - kShown);
  return text;
}

}  // namespace hcclsim
