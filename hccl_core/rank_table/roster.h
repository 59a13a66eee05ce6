#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "hccl_core/rank_table/document.h"
#include "hccl_core/rank_table/rank_table.h"

namespace hccl {

inline constexpr uint32_t kMaxDeviceId = 15;
inline constexpr uint32_t kMaxLocalId = 64;
inline constexpr size_t kMaxServerIdSize = 64;

// The servers and devices of a table in the order of the file, whatever its layout.
struct Roster {
  struct Server {
    Field id;
    std::optional<uint32_t> superpod;  // An index in `superpod_ids`.
  };
  struct Device {
    uint32_t server = 0;  // An index in `servers`.
    Field id;
    Field rank_id;
    Field ip;
    // Unset while not known, and if the field is at fault.
    std::optional<uint32_t> position;
    std::optional<uint32_t> rank;
  };

  // Adds a device and reads its id, which may not exceed `max_id` or the chip's limit.
  Device& Add(uint32_t server, Field id, uint32_t max_id, Field rank_id, Field ip);
  // Reads every device's rank_id.
  void ReadRanks();
  std::vector<uint32_t> ServerSizes() const;

  // The rules that versions before 2.0 share: addresses, and how ranks are spread over servers.
  void CheckDeviceIps() const;
  void CheckSpread() const;

  void CheckPositions() const;
  // Only for a roster without faults.
  RankTable ToTable() const;

  std::optional<DevType> chip;
  std::vector<Server> servers;
  std::vector<Device> devices;
  std::vector<std::string_view> superpod_ids;
};

// One reader for each layout.
void ReadServerList(Field root, Roster& roster);
void ReadGroupList(Field root, Roster& roster);
void ReadRankList(Field root, Roster& roster);

}  // namespace hccl
