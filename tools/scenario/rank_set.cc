#include "tools/scenario/rank_set.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/scenario/quantity.h"

namespace hcclsim {
namespace {

using hccl::RankId;

struct RankRange {
  uint64_t first = 0;
  uint64_t last = 0;
  uint64_t stride = 1;
};

RankRange ParseRange(std::string_view text, RankId rank_count, std::string_view noun) {
  if (Fold(text) == "all") return {.last = rank_count - 1};
  const std::vector<std::string_view> parts = Split(text, ':');
  std::vector<std::string_view> ends = Split(parts.front(), '-');
  for (std::string_view& end : ends) {
    if (Fold(end.substr(0, noun.size())) == noun) end = Trim(end.substr(noun.size()));
  }
  const auto is_number = [](std::string_view part) {
    return !part.empty() && part.find_first_not_of("0123456789") == std::string_view::npos;
  };
  const bool has_stride = parts.size() == 2 && ends.size() == 2 && is_number(parts[1]);
  if (ends.size() > 2 || !std::ranges::all_of(ends, is_number) || (parts.size() > 1 && !has_stride)) {
    throw InputError(fmt::format("{} is not a set of {}s; expected one such as 3, 0-7, 0-63:8 or [0, 2, 4]",
                                 Quote(text), noun));
  }
  const RankRange range{ParseInteger(ends.front()), ParseInteger(ends.back()),
                        has_stride ? ParseInteger(parts[1]) : 1};
  if (range.first > range.last)
    throw InputError(fmt::format("{} runs backwards; expected the lower {} first", Quote(text), noun));
  if (range.stride == 0 || range.stride > hccl::kMaxRanks) {
    throw InputError(fmt::format("{}: expected a stride from 1 to {}", Quote(text), hccl::kMaxRanks));
  }
  if (range.last >= rank_count) {
    throw InputError(
        fmt::format("there is no {0} {1}; the cluster has {0}s 0 to {2}", noun, range.last, rank_count - 1));
  }
  return range;
}

}  // namespace

std::vector<RankId> ReadRankSet(const Field& field, RankId rank_count, std::string_view noun) {
  std::vector<RankId> ranks;
  std::vector<bool> seen(rank_count);
  const auto append = [&](std::string_view text) {
    for (const std::string_view piece : Split(text, ',')) {
      const RankRange range = ParseRange(piece, rank_count, noun);
      for (uint64_t rank = range.first; rank <= range.last; rank += range.stride) {
        if (seen[rank]) throw InputError(fmt::format("{} {} is named twice", noun, rank));
        seen[rank] = true;
        ranks.push_back(static_cast<RankId>(rank));
      }
    }
  };
  for (const Field& item : field.OneOrMore()) item.Read(append);
  if (ranks.empty()) field.Fail(fmt::format("expected at least one {}, as in 3, 0-7 or [0, 2, 4]", noun));
  return ranks;
}

GroupIndex::GroupIndex(const RankGroup& group) : name_(group.name) {
  by_rank_.reserve(group.ranks.size());
  for (const RankId rank : group.ranks) by_rank_.emplace_back(rank, size());
  std::ranges::sort(by_rank_);
}

RankId GroupIndex::IndexOf(uint64_t rank, const Field& field) const {
  const auto found = std::ranges::lower_bound(by_rank_, rank, {}, &std::pair<RankId, RankId>::first);
  if (found == by_rank_.end() || found->first != rank) {
    field.Fail(
        fmt::format("rank {} is not in the group {}; expected one of its {} cluster ranks, from {} to {}",
                    rank, Quote(name_), size(), by_rank_.front().first, by_rank_.back().first));
  }
  return found->second;
}

}  // namespace hcclsim
