#include "hccl_core/rank_table/roster.h"

#include <fmt/core.h>
#include <tsl/robin_map.h>

#include <algorithm>
#include <string>

#include "hccl_core/rank_table/addresses.h"

namespace hccl {
namespace {

using enum DevType;

uint32_t HighestDevice(std::optional<DevType> chip) {
  if (chip == DEV_TYPE_910) return 7;
  return chip == DEV_TYPE_910B || chip == DEV_TYPE_910_93 ? kMaxDeviceId : kMaxLocalId;
}

// Null where a rank is at fault.
std::vector<const Roster::Device*> ByRank(const std::vector<Roster::Device>& devices) {
  std::vector<const Roster::Device*> by_rank(devices.size());
  for (const Roster::Device& device : devices) {
    if (device.rank) by_rank[*device.rank] = &device;
  }
  return by_rank;
}

// Gives things their numbers as they are first met.
uint32_t Number(std::optional<uint32_t>& number, std::string_view id, std::vector<std::string>& ids) {
  if (!number) {
    number = static_cast<uint32_t>(ids.size());
    ids.emplace_back(id);
  }
  return *number;
}

}  // namespace

Roster::Device& Roster::Add(uint32_t server, Field id, uint32_t max_id, Field rank_id, Field ip) {
  std::optional<uint32_t> position = id.Whole(0, max_id);
  if (chip && position > HighestDevice(chip)) {
    id.Refuse(fmt::format("at most {} on chip {}", HighestDevice(chip), Name(*chip)));
    position.reset();
  }
  if (devices.size() == kMaxRanks) id.Refuse(fmt::format("at most {} devices in all", kMaxRanks));
  return devices.emplace_back(Device{server, id, rank_id, ip, position});
}

void Roster::ReadRanks() {
  std::vector<const Device*> holders(devices.size());
  for (Device& device : devices) {
    const std::optional<uint32_t> rank = device.rank_id.Whole(0, static_cast<uint32_t>(devices.size() - 1));
    if (!rank) continue;
    if (holders[*rank] != nullptr) {
      device.rank_id.Refuse(fmt::format("each rank once; {} has this one", holders[*rank]->rank_id.Path()));
      continue;
    }
    holders[*rank] = &device;
    device.rank = rank;
  }
}

std::vector<uint32_t> Roster::ServerSizes() const {
  std::vector<uint32_t> sizes(servers.size());
  for (const Device& device : devices) ++sizes[device.server];
  return sizes;
}

void Roster::CheckDeviceIps() const {
  const bool one_superpod = superpod_ids.size() == 1;
  const bool needed = servers.size() > 1 && !one_superpod && chip != DEV_TYPE_GENERIC;
  tsl::robin_map<std::string, const Device*> holders;
  size_t first_size = 0;
  for (const Device& device : devices) {
    if (IsBlank(device.ip)) {
      if (needed) device.ip.Refuse("an address, since RoCE joins the servers", kBadField);
      continue;
    }
    const std::optional<std::string> address = ReadIp(device.ip);
    if (!address) continue;
    if (first_size == 0) first_size = address->size();
    if (address->size() != first_size) {
      device.ip.Refuse(fmt::format("an IPv{} address, like the first device's", first_size == 4 ? 4 : 6));
    } else if (const auto [holder, is_new] = holders.emplace(*address, &device); !is_new) {
      device.ip.Refuse(fmt::format("each address once; {} has this one", holder->second->ip.Path()));
    }
  }
}

void Roster::CheckSpread() const {
  std::vector<bool> begun(servers.size());
  const Device* previous = nullptr;
  for (const Device* device : ByRank(devices)) {
    if (device == nullptr) continue;
    if (previous != nullptr && previous->server != device->server && begun[device->server]) {
      device->rank_id.Refuse(
          fmt::format("consecutive ranks in each server; {} comes between", previous->rank_id.Path()));
    }
    begun[device->server] = true;
    previous = device;
  }
  if (chip != DEV_TYPE_910 && chip != DEV_TYPE_310P3) return;
  const std::vector<uint32_t> sizes = ServerSizes();
  for (size_t server = 1; server < sizes.size(); ++server) {
    if (sizes[server] == sizes[0] || sizes[server] == 0 || sizes[0] == 0) continue;
    servers[server].id.Refuse(
        fmt::format("servers of one size on chip {}; this has {} devices and the first has {}", Name(*chip),
                    sizes[server], sizes[0]));
  }
}

void Roster::CheckPositions() const {
  tsl::robin_map<uint64_t, const Device*> holders;
  for (const Device& device : devices) {
    if (!device.position) continue;
    const uint64_t slot = (uint64_t{device.server} * (kMaxLocalId + 1)) + *device.position;
    if (const auto [holder, is_new] = holders.emplace(slot, &device); !is_new) {
      device.id.Refuse(
          fmt::format("each device of a server once; {} has this one", holder->second->id.Path()));
    }
  }
}

RankTable Roster::ToTable() const {
  RankTable table;
  std::vector<std::optional<uint32_t>> server_numbers(servers.size());
  // A server outside every superpod counts as one of its own, after those that are named.
  std::vector<std::optional<uint32_t>> superpod_numbers(superpod_ids.size() + servers.size());
  const bool has_superpods = !superpod_ids.empty() || chip == DEV_TYPE_910_93;
  for (const Device* device : ByRank(devices)) {
    const auto& [id, superpod] = servers[device->server];
    RankEntry entry = {.device = device->position.value_or(0), .ip = std::string(device->ip.raw())};
    entry.server = Number(server_numbers[device->server], id.raw(), table.server_ids);
    if (has_superpods) {
      entry.superpod = Number(superpod_numbers[superpod.value_or(superpod_ids.size() + device->server)],
                              superpod ? superpod_ids[*superpod] : id.raw(), table.superpod_ids);
    }
    table.ranks.push_back(std::move(entry));
  }
  return table;
}

}  // namespace hccl
