#include "hccl_core/rank_table/rank_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "hccl_core/rank_table/document.h"
#include "hccl_core/rank_table/roster.h"

namespace hccl {
namespace {

struct Layout {
  std::string_view version;
  std::string_view list;
  void (*read)(Field, Roster&);
};

constexpr auto kLayouts = std::to_array<Layout>({
    {"1.0", "server_list", ReadServerList},
    {"1.2", "server_list", ReadServerList},
    {"2.0", "rank_list", ReadRankList},
    {"group_list", "group_list", ReadGroupList},
});

// Keys that give away a file of another kind or version.
constexpr auto kLookalikes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"server_group_list", "a MindIE cluster description, not a table for HCCL"},
    {"edge_list", "a topology file, not a rank table"},
    {"group_list", "the old layout, which has no version"},
    {"server_list", "a table of version 1.0 or 1.2"},
    {"rank_list", "a table of version 2.0"},
});

// If the version is at fault, the list that the file has decides, so that the rest is still checked.
const Layout& ChooseLayout(Field root) {
  const Field field = root["version"];
  if (!field && root["group_list"]) return kLayouts.back();
  const std::optional<std::string_view> version = field.OneOf({"1.0", "1.2", "2.0"});
  for (const Layout& layout : kLayouts) {
    if (version ? layout.version == version : static_cast<bool>(root[layout.list])) return layout;
  }
  return kLayouts.front();
}

std::string ExpectedList(Field root) {
  for (const auto& [key, kind] : kLookalikes) {
    if (root[key]) return fmt::format("a list; with its {}, this is {}", key, kind);
  }
  return "a list";
}

}  // namespace

RankTable ReadRankTable(std::string_view text, std::optional<DevType> chip) {
  Document document(text);
  const Field root = document.Root();
  const Layout& layout = ChooseLayout(root);
  const bool is_v2 = layout.version == "2.0";
  if (!is_v2) document.ExpectQuotedNumbers();
  if (const Field status = root["status"]; status || !is_v2) status.OneOf({"completed"});

  Roster roster = {.chip = chip};
  if (const Field list = root[layout.list]) {
    layout.read(root, roster);
    roster.CheckPositions();
  } else {
    list.Refuse(ExpectedList(root), kBadField);
  }

  std::vector<Finding> warnings = document.Finish();
  RankTable table = roster.ToTable();
  table.version = layout.version;
  table.warnings = std::move(warnings);
  return table;
}

}  // namespace hccl
