#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "hccl_core/rank_table/json_tree.h"
#include "hccl_core/rank_table/rank_table.h"
#include "hccl_core/rank_table/roster.h"

namespace hccl {
namespace {

// Collects the items of a JSON list, one to a line.
class Lines {
 public:
  explicit Lines(size_t indent) : indent_(indent, ' ') {}

  void Add(std::string_view item) {
    text_ += fmt::format("{}\n{}  {}", text_.empty() ? "" : ",", indent_, item);
  }
  std::string List() const { return fmt::format("[{}\n{}]", text_, indent_); }

 private:
  std::string indent_;
  std::string text_;
};

std::string QuotedId(const std::vector<std::string>& ids, uint32_t index, std::string_view prefix) {
  return Quote(index < ids.size() ? ids[index] : fmt::format("{}{}", prefix, index));
}

class TableWriter {
 public:
  explicit TableWriter(const RankTable& table) : table_(table) {
    for (RankId rank = 0; rank < table.ranks.size(); ++rank) {
      const RankEntry& entry = table.ranks[rank];
      std::vector<RankId>& ranks = members_[entry.superpod][entry.server];
      fits_version_1_ &= entry.device <= kMaxDeviceId && (ranks.empty() || ranks.back() + 1 == rank);
      ranks.push_back(rank);
    }
    has_superpods_ = !table.superpod_ids.empty() || members_.size() > 1;
    makes_up_ips_ = std::ranges::all_of(table.ranks, &std::string::empty, &RankEntry::ip);
  }

  std::string Text() const {
    return fmt::format("{{\n  \"status\": \"completed\",\n  {}\n}}\n",
                       fits_version_1_ && table_.version != "2.0" ? ServerList() : RankList());
  }

 private:
  std::string ServerId(uint32_t server) const { return QuotedId(table_.server_ids, server, "server"); }
  std::string SuperpodId(uint32_t superpod) const { return QuotedId(table_.superpod_ids, superpod, ""); }

  std::string Ip(RankId rank) const {
    if (!makes_up_ips_) return table_.ranks[rank].ip;
    return fmt::format("10.{}.{}.{}", rank >> 15U, (rank >> 7U) % 256, (rank % 128) + 1);
  }

  std::string Devices(const std::vector<RankId>& ranks) const {
    Lines devices(4);
    for (const RankId rank : ranks) {
      const std::string ip = Ip(rank);
      devices.Add(fmt::format(R"({{"device_id": "{}", {}{}"rank_id": "{}"}})", table_.ranks[rank].device,
                              has_superpods_ ? fmt::format(R"("super_device_id": "{}", )", rank) : "",
                              ip.empty() ? "" : fmt::format(R"("device_ip": {}, )", Quote(ip)), rank));
    }
    return devices.List();
  }

  std::string ServerList() const {
    Lines servers(2);
    Lines superpods(2);
    size_t count = 0;
    for (const auto& [superpod, its_servers] : members_) {
      Lines ids(4);
      for (const auto& [server, ranks] : its_servers) {
        servers.Add(fmt::format(R"({{"server_id": {}, "device": {}}})", ServerId(server), Devices(ranks)));
        ids.Add(fmt::format(R"({{"server_id": {}}})", ServerId(server)));
      }
      count += its_servers.size();
      superpods.Add(
          fmt::format(R"({{"super_pod_id": {}, "server_list": {}}})", SuperpodId(superpod), ids.List()));
    }
    return fmt::format("\"version\": \"{}\",\n  \"server_count\": \"{}\",\n  \"server_list\": {}{}",
                       has_superpods_ ? "1.2" : "1.0", count, servers.List(),
                       has_superpods_ ? ",\n  \"super_pod_list\": " + superpods.List() : "");
  }

  static std::string Level(uint32_t layer, std::string_view id, const std::string& ip) {
    const std::string address = ip.empty()
                                    ? ""
                                    : fmt::format(R"({{"addr_type": "IPV{}", "addr": {}, "ports": ["0/0"]}})",
                                                  ip.find(':') == std::string::npos ? 4 : 6, Quote(ip));
    return fmt::format(
        R"({{"net_layer": {}, "net_instance_id": {}, "net_type": "{}", "rank_addr_list": [{}]}})", layer, id,
        layer == 0 ? "TOPO_FILE_DESC" : "CLOS", address);
  }

  std::string RankList() const {
    Lines ranks(2);
    for (RankId rank = 0; rank < table_.ranks.size(); ++rank) {
      const RankEntry& entry = table_.ranks[rank];
      Lines levels(4);
      levels.Add(Level(0, ServerId(entry.server), has_superpods_ ? "" : Ip(rank)));
      if (has_superpods_) levels.Add(Level(1, SuperpodId(entry.superpod), Ip(rank)));
      ranks.Add(fmt::format(R"({{"rank_id": {0}, "local_id": {1}, "device_id": {1}, "level_list": {2}}})",
                            rank, entry.device, levels.List()));
    }
    return fmt::format("\"version\": \"2.0\",\n  \"rank_count\": {},\n  \"rank_list\": {}",
                       table_.ranks.size(), ranks.List());
  }

  const RankTable& table_;
  std::map<uint32_t, std::map<uint32_t, std::vector<RankId>>> members_;  // By superpod, then server.
  bool fits_version_1_ = true;
  bool has_superpods_ = false;
  bool makes_up_ips_ = false;
};

}  // namespace

std::string WriteRankTable(const RankTable& table) {
  std::string text = TableWriter(table).Text();
  try {
    ReadRankTable(text);
  } catch (const RankTableError& error) {
    const Finding& fault = error.faults().front();
    throw InvalidParamsException(
        fmt::format("no rank table can describe this cluster: {} would be {}; expected {}", fault.path,
                    fault.value.empty() ? "missing" : fault.value, fault.expected));
  }
  return text;
}

}  // namespace hccl
