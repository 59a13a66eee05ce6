// Versions 1.0 and 1.2.

#include <fmt/core.h>
#include <tsl/robin_map.h>

#include <map>

#include "hccl_core/rank_table/addresses.h"
#include "hccl_core/rank_table/roster.h"

namespace hccl {
namespace {

constexpr size_t kMaxSuperpodIdSize = 128;

class ServerListReader {
 public:
  explicit ServerListReader(Roster& roster) : roster_(roster) {}

  void ReadServer(Field server) {
    const auto index = static_cast<uint32_t>(roster_.servers.size());
    const Field id = server["server_id"];
    roster_.servers.push_back({id});
    if (id.Text(1, kMaxServerIdSize)) ExpectNew(server_indices_, id, index, "server");
    if (const Field host_ip = server["host_ip"]; !IsBlank(host_ip)) ReadIp(host_ip);
    for (const Field device : server["device"].Objects(1, kMaxRanks)) {
      roster_.Add(index, device["device_id"], kMaxDeviceId, device["rank_id"], device["device_ip"]);
      CheckPortNumbers(device, {"device_port", "host_port", "backup_device_port", "device_vnic_port"});
      if (const Field backup = device["backup_device_ip"]; !IsBlank(backup)) ReadIp(backup);
      super_device_ids_.push_back(device["super_device_id"]);
    }
  }

  void ReadSuperpods(Field list) {
    tsl::robin_map<std::string_view, uint32_t> indices;
    for (const Field superpod : list.Objects(1, kMaxRanks)) {
      const auto index = static_cast<uint32_t>(roster_.superpod_ids.size());
      const Field id = superpod["super_pod_id"];
      roster_.superpod_ids.push_back(id.raw());
      if (id.Text(1, kMaxSuperpodIdSize)) ExpectNew(indices, id, index, "superpod");
      for (const Field member : superpod["server_list"].Objects(1, kMaxRanks))
        Enrol(member["server_id"], index);
    }
    if (roster_.superpod_ids.empty()) return;
    CheckMembers();
    if (roster_.chip == DevType::DEV_TYPE_910 || roster_.chip == DevType::DEV_TYPE_910B) {
      list.Warn(fmt::format("none on chip {}, which has no superpods", Name(*roster_.chip)));
    }
  }

  void CheckSuperDeviceIds() const {
    std::map<std::pair<uint32_t, uint32_t>, Field> holders;
    for (size_t i = 0; i < super_device_ids_.size(); ++i) {
      const Field field = super_device_ids_[i];
      if (IsBlank(field)) continue;
      const std::optional<uint32_t> id = field.Whole(0, UINT32_MAX - 1);
      const std::optional<uint32_t> superpod = roster_.servers[roster_.devices[i].server].superpod;
      if (!id || !superpod) continue;
      if (const auto [holder, is_new] = holders.emplace(std::pair(*superpod, *id), field); !is_new) {
        field.Refuse(fmt::format("each id once in a superpod; {} has this one", holder->second.Path()));
      }
    }
  }

 private:
  static void ExpectNew(tsl::robin_map<std::string_view, uint32_t>& indices, Field id, uint32_t index,
                        std::string_view what) {
    if (const auto [holder, is_new] = indices.emplace(id.raw(), index); !is_new) {
      id.Refuse(
          fmt::format("a different id for each {0}; {0} {1} of the list has this one", what, holder->second));
    }
  }

  void Enrol(Field server_id, uint32_t superpod) {
    if (!server_id.Text(1, kMaxServerIdSize)) return;
    const auto found = server_indices_.find(server_id.raw());
    if (found == server_indices_.end()) {
      server_id.Refuse("the id of a server in server_list");
    } else if (std::optional<uint32_t>& home = roster_.servers[found->second].superpod; home) {
      server_id.Refuse(fmt::format("each server in one superpod; super_pod_list[{}] has this one", *home));
    } else {
      home = superpod;
    }
  }

  void CheckMembers() const {
    std::vector<bool> begun(roster_.superpod_ids.size());
    std::optional<uint32_t> previous;
    for (const auto& [id, superpod] : roster_.servers) {
      if (!superpod) {
        if (id) id.Refuse("a server that super_pod_list names");
        continue;
      }
      if (superpod != previous && begun[*superpod])
        id.Refuse("the servers of a superpod to be listed together");
      begun[*superpod] = true;
      previous = superpod;
    }
  }

  Roster& roster_;
  tsl::robin_map<std::string_view, uint32_t> server_indices_;
  std::vector<Field> super_device_ids_;  // One for each device.
};

}  // namespace

void ReadServerList(Field root, Roster& roster) {
  ServerListReader reader(roster);
  const Field list = root["server_list"];
  for (const Field server : list.Objects(1, kMaxRanks)) reader.ReadServer(server);
  if (roster.servers.empty()) return;
  if (const Field count = root["server_count"]) count.ExpectCount(list.size(), "the length of server_list");
  const Field superpods = root["super_pod_list"];
  const bool is_empty_list = superpods.kind() == JsonKind::kList && superpods.size() == 0;
  if (superpods && !is_empty_list) reader.ReadSuperpods(superpods);
  reader.CheckSuperDeviceIds();
  roster.ReadRanks();
  roster.CheckDeviceIps();
  roster.CheckSpread();
}

}  // namespace hccl
