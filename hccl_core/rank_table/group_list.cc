// The layout without a version. With `deploy_mode`, each instance is one device and names its rank; without,
// an instance is a pod of devices and ranks follow from the ids.

#include <fmt/core.h>
#include <tsl/robin_map.h>

#include <algorithm>
#include <bit>
#include <set>
#include <tuple>

#include "hccl_core/rank_table/roster.h"

namespace hccl {
namespace {

using ServerIndices = tsl::robin_map<std::string_view, uint32_t>;

void ReadGroup(Field group, bool names_ranks, ServerIndices& indices, Roster& roster) {
  const size_t devices_before = roster.devices.size();
  std::set<uint32_t> servers;
  const Field list = group["instance_list"];
  for (const Field instance : list.Objects(1, kMaxRanks)) {
    const Field id = instance["server_id"];
    auto server = static_cast<uint32_t>(roster.servers.size());
    if (id.Text(1, kMaxServerIdSize)) server = indices.emplace(id.raw(), server).first->second;
    if (server == roster.servers.size()) roster.servers.push_back({id});
    servers.insert(server);
    for (const Field device : instance["devices"].Objects(1, names_ranks ? 1 : kMaxRanks)) {
      roster.Add(server, device["device_id"], kMaxDeviceId, instance["rank_id"], device["device_ip"]);
    }
  }
  if (servers.empty()) return;
  group["instance_count"].ExpectCount(list.size(), "the length of instance_list");
  for (const std::string_view key : {"device_count", "device_num"}) {
    if (const Field count = group[key]) {
      count.ExpectCount(roster.devices.size() - devices_before, "the number of devices in the group");
    }
  }
  if (const Field count = group["server_num"])
    count.ExpectCount(servers.size(), "the number of servers in the group");
}

void HandOutRanks(Roster& roster) {
  std::ranges::sort(roster.devices, {}, [&](const Roster::Device& device) {
    return std::tuple(roster.servers[device.server].id.raw(), device.server, device.position);
  });
  uint32_t rank = 0;
  for (Roster::Device& device : roster.devices) {
    if (device.rank_id) device.rank_id.Warn("none: without deploy_mode, ranks follow server and device ids");
    device.rank = rank++;
  }
}

void CheckServerSizes(const Roster& roster) {
  const std::vector<uint32_t> sizes = roster.ServerSizes();
  for (size_t server = 0; server < sizes.size(); ++server) {
    if (sizes[server] == 0 || std::has_single_bit(sizes[server]) || !roster.servers[server].id) continue;
    roster.servers[server].id.Refuse(
        fmt::format("a server with 1, 2, 4, 8 or 16 devices, not {}", sizes[server]));
  }
}

}  // namespace

void ReadGroupList(Field root, Roster& roster) {
  const bool names_ranks = static_cast<bool>(root["deploy_mode"]);
  const Field list = root["group_list"];
  const std::vector<Field> groups = list.Objects(1, kMaxRanks);
  if (!groups.empty()) root["group_count"].ExpectCount(list.size(), "the length of group_list");
  ServerIndices indices;
  for (const Field group : groups) ReadGroup(group, names_ranks, indices, roster);
  if (names_ranks) {
    roster.ReadRanks();
    CheckServerSizes(roster);
  } else {
    HandOutRanks(roster);
  }
  roster.CheckDeviceIps();
  roster.CheckSpread();
}

}  // namespace hccl
