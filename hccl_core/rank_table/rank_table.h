#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hccl_core/rank_table/finding.h"
#include "hccl_core/types/device_type.h"
#include "hccl_core/types/ids.h"

namespace hccl {

// Larger texts are refused unread.
inline constexpr Bytes kMaxRankTableBytes = 256 * kMiB;

// Where one rank's device sits.
struct RankEntry {
  uint32_t superpod = 0;  // An index in RankTable::superpod_ids, or 0 if that is empty.
  uint32_t server = 0;    // An index in RankTable::server_ids.
  uint32_t device = 0;    // The position in the server: device_id, or local_id in version 2.0.
  std::string ip;         // Empty if the table gives none.

  bool operator==(const RankEntry&) const = default;
};

// Servers and superpods are numbered in order of their lowest rank.
struct RankTable {
  std::string version;           // "1.0", "1.2", "2.0" or "group_list"
  std::vector<RankEntry> ranks;  // Indexed by rank.
  std::vector<std::string> server_ids;
  // Empty if the table has no superpods. Read for A3, such a table makes each server a superpod, as HCCL
  // does.
  std::vector<std::string> superpod_ids;
  std::vector<Finding> warnings;
};

// The inside of every server, as the topology file of a version 2.0 table gives it, in local ids.
struct ServerWiring {
  std::vector<std::pair<uint32_t, uint32_t>> direct_links;  // Lower id first; sorted and distinct.
  std::vector<uint32_t> switched;                           // Those that reach the switch; sorted.
  std::vector<Finding> warnings;
};

// Throws RankTableError with every fault. With a chip, its limits are checked too.
RankTable ReadRankTable(std::string_view text, std::optional<DevType> chip = std::nullopt);

// Reads the topology file that goes with `table`. Throws RankTableError with every fault.
ServerWiring ReadTopologyFile(std::string_view text, const RankTable& table);

// Writes version 1.0, or 1.2 if there are superpods. It writes 2.0 if `version` says so, a device is above 15
// or the ranks of servers interleave. Only `ranks` must be filled in: missing ids are made up, and so are
// addresses if no rank has one. Throws InvalidParamsException for a table that no version can hold.
std::string WriteRankTable(const RankTable& table);

}  // namespace hccl
