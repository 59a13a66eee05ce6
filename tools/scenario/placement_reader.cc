#include "tools/scenario/placement_reader.h"

#include <fmt/core.h>

#include <numeric>

#include "hccl_core/rank_table/rank_table.h"
#include "tools/scenario/text_file.h"

namespace hcclsim {
namespace {

void CheckDevices(uint64_t devices, const ChipProfile& chip, const Field& field) {
  if (devices <= chip.max_devices_per_server) return;
  field.Fail(
      fmt::format("needs a server of {} devices, but that of chip {} holds {}; chip.max_devices_per_server "
                  "describes a larger one",
                  devices, chip.name, chip.max_devices_per_server));
}

uint32_t ReadDevices(const Field& field, const ChipProfile& chip) {
  const uint32_t devices = field.Count(1, hccl::kMaxRanks);
  CheckDevices(devices, chip, field);
  return devices;
}

// How many devices each server uses.
std::vector<uint32_t> ReadServers(const Field& document, const ChipProfile& chip) {
  const Field servers = document["servers"];
  const Field devices = document["devices_per_server"];
  if (servers.IsList() && devices)
    devices.Fail("the list under servers gives the devices already; expected one of the two");
  const Field list = servers.IsList() ? servers : devices;
  std::vector<uint32_t> sizes;
  if (list.IsList()) {
    for (const Field& item : list.Items()) sizes.push_back(ReadDevices(item, chip));
    if (sizes.empty()) list.Fail("expected at least one server");
    if (servers.IsScalar() && servers.Integer() != sizes.size()) {
      list.Fail(fmt::format("has {} entries; expected one for each of the {} servers", sizes.size(),
                            servers.Integer()));
    }
  } else {
    sizes.assign(servers ? servers.Count(1, hccl::kMaxRanks) : 1,
                 devices ? ReadDevices(devices, chip) : chip.devices_per_server);
  }
  if (const auto ranks = std::accumulate(sizes.begin(), sizes.end(), uint64_t{0}); ranks > hccl::kMaxRanks) {
    (servers ? servers : list)
        .Fail(fmt::format("{} ranks are more than the limit of {}", ranks, hccl::kMaxRanks));
  }
  return sizes;
}

// The superpod of each server.
std::vector<uint32_t> ReadSuperpods(const Field& field, const ChipProfile& chip, uint32_t servers) {
  std::vector<uint32_t> superpods;
  if (field && !(chip.server_switch && chip.server_switch->spans_superpod)) {
    field.Fail(fmt::format("chip {} has no superpods; expected a3, or a chip with switch.spans_superpod",
                           chip.name));
  }
  if (!field.IsList()) {
    const uint32_t size = field ? field.Count(1, hccl::kMaxRanks) : servers;
    for (uint32_t server = 0; server < servers; ++server) superpods.push_back(server / size);
    return superpods;
  }
  uint32_t superpod = 0;
  for (const Field& size : field.Items()) {
    if (superpods.size() <= servers) superpods.insert(superpods.end(), size.Count(1, servers), superpod++);
  }
  if (superpods.size() != servers)
    field.Fail(fmt::format("expected counts that add up to the {} servers", servers));
  return superpods;
}

// Gives the text of the file that `field` names to `parse`, whose result has warnings.
template <typename Parser>
auto ReadTableFile(const Field& field, std::vector<std::string>& warnings, const Parser& parse) {
  const std::string path = field.Path();
  try {
    auto result = parse(field.Read([&](auto&) { return ReadTextFile(path, hccl::kMaxRankTableBytes); }));
    for (const hccl::Finding& warning : result.warnings) warnings.push_back(hccl::Describe(warning, path));
    return result;
  } catch (const hccl::RankTableError& error) {
    throw InputError(std::string(Trim(error.Describe(path))));
  }
}

void ReadTable(const Field& document, ClusterSpec& cluster, std::vector<std::string>& warnings) {
  for (const std::string_view key : {"servers", "devices_per_server", "servers_per_superpod"}) {
    if (document[key]) document[key].Fail("rank_table places the ranks already; expected one of the two");
  }
  const Field field = document["rank_table"];
  const hccl::RankTable table = ReadTableFile(
      field, warnings, [&](std::string_view text) { return hccl::ReadRankTable(text, cluster.chip.family); });
  for (const hccl::RankEntry& entry : table.ranks) {
    CheckDevices(uint64_t{entry.device} + 1, cluster.chip, field);
    cluster.ranks.push_back({.superpod = entry.superpod, .server = entry.server, .device = entry.device});
  }
  if (const Field topology = document["topology_file"]) {
    if (table.version != "2.0")
      topology.Fail("goes with a rank table of version 2.0; this one is " + table.version);
    const auto parse = [&](std::string_view text) { return hccl::ReadTopologyFile(text, table); };
    const auto wiring = ReadTableFile(topology, warnings, parse);
    cluster.direct_links = wiring.direct_links;
    cluster.switched_devices = wiring.switched;
  }
}

}  // namespace

void ReadPlacements(const Field& document, ClusterSpec& cluster, std::vector<std::string>& warnings) {
  if (document["rank_table"]) {
    ReadTable(document, cluster, warnings);
    return;
  }
  if (document["topology_file"]) document["topology_file"].Fail("goes with a rank_table, and there is none");
  const std::vector<uint32_t> sizes = ReadServers(document, cluster.chip);
  const auto servers = static_cast<uint32_t>(sizes.size());
  const std::vector<uint32_t> superpods =
      ReadSuperpods(document["servers_per_superpod"], cluster.chip, servers);
  for (uint32_t server = 0; server < servers; ++server) {
    for (uint32_t device = 0; device < sizes[server]; ++device) {
      cluster.ranks.push_back({.superpod = superpods[server], .server = server, .device = device});
    }
  }
}

}  // namespace hcclsim
