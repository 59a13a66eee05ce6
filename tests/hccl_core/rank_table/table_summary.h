#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "hccl_core/rank_table/rank_table.h"

namespace hccl {

// In rank order, as in "pod/a:0-3 pod/b:0-1,4": superpod, server and devices.
inline std::string Summary(const RankTable& table) {
  std::string text;
  for (size_t first = 0, end = 0; first < table.ranks.size(); first = end) {
    const RankEntry& entry = table.ranks[first];
    const auto continues = [&](size_t rank) {
      return table.ranks[rank].server == entry.server &&
             table.ranks[rank].device == entry.device + rank - first;
    };
    while (end < table.ranks.size() && continues(end)) ++end;
    if (first > 0 && table.ranks[first - 1].server == entry.server) {
      text += ",";
    } else {
      text += fmt::format("{}{}{}:", first > 0 ? " " : "",
                          table.superpod_ids.empty() ? "" : table.superpod_ids.at(entry.superpod) + "/",
                          table.server_ids.at(entry.server));
    }
    text += std::to_string(entry.device);
    if (end - first > 1) text += fmt::format("-{}", table.ranks[end - 1].device);
  }
  return text;
}

inline std::vector<Finding> FaultsOf(std::string_view text, std::optional<DevType> chip = std::nullopt) {
  try {
    ReadRankTable(text, chip);
  } catch (const RankTableError& error) {
    return error.faults();
  }
  return {};
}

// "line code path" for each.
inline std::vector<std::string> Places(const std::vector<Finding>& findings) {
  std::vector<std::string> places;
  places.reserve(findings.size());
  for (const Finding& finding : findings) {
    places.push_back(fmt::format("{} {} {}", finding.line, finding.code, finding.path));
  }
  return places;
}

}  // namespace hccl
