// Version 2.0. The net instances of layer 0 are the servers, and those of layer 1 the superpods.

#include <fmt/core.h>
#include <tsl/robin_map.h>

#include "hccl_core/rank_table/addresses.h"
#include "hccl_core/rank_table/roster.h"

namespace hccl {
namespace {

constexpr uint32_t kLayers = 8;
constexpr size_t kMaxInstanceIdSize = 1024;

// What a rank's level_list says about its place.
struct Levels {
  std::optional<Field> server;
  std::optional<Field> superpod;
  std::optional<Field> ip;  // The first one of the outermost layer that has any.
};

// Returns the first IP address.
std::optional<Field> ReadAddresses(Field list) {
  std::optional<Field> first;
  for (const Field entry : list.Objects(0, 24)) {
    const Field address = entry["addr"];
    const std::string_view type = entry["addr_type"].OneOf({"EID", "IPV4", "IPV6"}).value_or("EID");
    if (type == "EID") {
      address.Text(1, 256);
    } else if (ReadIp(address, type == "IPV4" ? IpFamily::kV4 : IpFamily::kV6) && !first) {
      first = address;
    }
    CheckPortNames(entry["ports"], 16);
  }
  return first;
}

Levels ReadLevels(Field list) {
  Levels levels;
  std::optional<uint32_t> previous;
  bool is_first = true;
  for (const Field level : list.Objects(1, kLayers)) {
    const Field number = level["net_layer"];
    const std::optional<uint32_t> layer = number.Whole(0, kLayers - 1);
    if (layer && (is_first ? *layer != 0 : layer <= previous)) number.Refuse("layers that ascend from 0");
    is_first = false;
    previous = layer;
    if (const Field id = level["net_instance_id"]; id.Text(1, kMaxInstanceIdSize)) {
      if (layer == 0U) levels.server = id;
      if (layer == 1U) levels.superpod = id;
    }
    const Field type = level["net_type"];
    if (type.OneOf({"TOPO_FILE_DESC", "CLOS"}) == "CLOS" && layer == 0U)
      type.Refuse("TOPO_FILE_DESC on layer 0");
    if (const std::optional<Field> ip = ReadAddresses(level["rank_addr_list"])) levels.ip = ip;
  }
  return levels;
}

class RankListReader {
 public:
  explicit RankListReader(Roster& roster) : roster_(roster) {}

  void ReadRank(Field rank) {
    const Field list = rank["level_list"];
    const Levels levels = ReadLevels(list);
    // A list has no text, so it stands for "no address".
    roster_.Add(ServerOf(levels, list), rank["local_id"], kMaxLocalId, rank["rank_id"],
                levels.ip.value_or(list));
    rank["device_id"].Whole(0, kMaxLocalId);
    CheckPortNumbers(rank, {"device_port", "host_port"});
  }

 private:
  uint32_t ServerOf(const Levels& levels, Field list) {
    std::optional<uint32_t> superpod;
    if (levels.superpod) {
      const auto [entry, is_new] = superpods_.emplace(levels.superpod->raw(), superpods_.size());
      if (is_new) roster_.superpod_ids.push_back(entry->first);
      superpod = entry->second;
    }
    auto index = static_cast<uint32_t>(roster_.servers.size());
    if (levels.server) index = servers_.emplace(levels.server->raw(), index).first->second;
    if (index == roster_.servers.size()) roster_.servers.push_back({levels.server.value_or(list)});
    std::optional<uint32_t>& home = roster_.servers[index].superpod;
    if (!home) home = superpod;
    if (levels.superpod && home != superpod) {
      levels.superpod->Refuse(fmt::format(
          "{}, as in the rest of its server: a server that spans layer 1 instances is not modelled",
          Quote(roster_.superpod_ids[home.value_or(0)])));
    }
    return index;
  }

  Roster& roster_;
  tsl::robin_map<std::string_view, uint32_t> servers_;
  tsl::robin_map<std::string_view, uint32_t> superpods_;
};

}  // namespace

void ReadRankList(Field root, Roster& roster) {
  RankListReader reader(roster);
  const Field list = root["rank_list"];
  for (const Field rank : list.Objects(1, kMaxRanks)) reader.ReadRank(rank);
  if (!roster.devices.empty()) root["rank_count"].ExpectCount(list.size(), "the length of rank_list");
  roster.ReadRanks();
  if (roster.chip && roster.chip != DevType::DEV_TYPE_950 && roster.chip != DevType::DEV_TYPE_GENERIC) {
    root["version"].Warn(
        fmt::format("1.0 or 1.2 on chip {}: HCCL itself reads 2.0 on the 950 only", Name(*roster.chip)));
  }
}

}  // namespace hccl
