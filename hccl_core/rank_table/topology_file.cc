#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "hccl_core/rank_table/addresses.h"
#include "hccl_core/rank_table/rank_table.h"
#include "hccl_core/rank_table/roster.h"

namespace hccl {
namespace {

constexpr size_t kMaxEdges = 65536;
constexpr size_t kMaxPorts = 64;

class TopologyReader {
 public:
  void ReadPeers(Field root, const RankTable& table) {
    const Field list = root["peer_list"];
    const std::vector<Field> peers = list.Objects(1, kMaxLocalId + 1);
    if (peers.empty()) return;
    root["peer_count"].ExpectCount(list.size(), "the length of peer_list");
    for (const Field peer : peers) {
      const Field field = peer["local_id"];
      const std::optional<uint32_t> id = field.Whole(0, kMaxLocalId);
      if (id && !peers_.insert(*id).second) field.Refuse("each peer once");
    }
    std::set<uint32_t> seen = peers_;
    for (size_t rank = 0; rank < table.ranks.size(); ++rank) {
      const uint32_t id = table.ranks[rank].device;
      if (seen.insert(id).second)
        list.Refuse(fmt::format("a peer with local_id {}, which rank {} uses", id, rank));
    }
  }

  void ReadEdge(Field edge) {
    const Field layer = edge["net_layer"];
    const bool is_inside = layer.Whole(0, 7).value_or(0) == 0;
    const std::optional<std::string_view> type = edge["link_type"].OneOf({"PEER2PEER", "PEER2NET"});
    for (const Field protocol : edge["protocols"].List(1, kMaxPorts)) {
      protocol.OneOf({"UB_CTP", "UB_TP", "UB_RTP", "UB_MEM", "UBOE", "ROCE", "HCCS", "PCIE", "TCP"});
    }
    if (const Field id = edge["topo_instance_id"]) id.Whole(0, UINT32_MAX);
    if (const Field shape = edge["topo_type"]) shape.OneOf({"CLOS", "1DMESH"});
    const Field position = edge["position"];
    const bool on_host = position && position.OneOf({"DEVICE", "HOST"}) == "HOST";

    const std::optional<uint32_t> a = ReadEnd(edge["local_a"], edge["local_a_ports"]);
    if (type == "PEER2NET" && a && !on_host) switched_.insert(*a);
    if (type != "PEER2PEER") return;
    const Field far_end = edge["local_b"];
    const std::optional<uint32_t> b = ReadEnd(far_end, edge["local_b_ports"]);
    if (!is_inside) layer.Refuse("0 for a PEER2PEER link: direct links between servers are not modelled");
    if (!a || !b) return;
    if (*a == *b) far_end.Refuse("another peer than local_a");
    if (!direct_links_.insert(std::minmax(*a, *b)).second) {
      far_end.Warn("one edge for each pair: further ones add no bandwidth here");
    }
  }

  ServerWiring Wiring() const {
    return {{direct_links_.begin(), direct_links_.end()}, {switched_.begin(), switched_.end()}};
  }

 private:
  std::optional<uint32_t> ReadEnd(Field local_id, Field ports) const {
    const std::optional<uint32_t> id = local_id.Whole(0, kMaxLocalId);
    if (id && !peers_.empty() && !peers_.contains(*id)) local_id.Refuse("a local_id from peer_list");
    CheckPortNames(ports, kMaxPorts);
    return id;
  }

  std::set<uint32_t> peers_;
  std::set<std::pair<uint32_t, uint32_t>> direct_links_;
  std::set<uint32_t> switched_;
};

}  // namespace

ServerWiring ReadTopologyFile(std::string_view text, const RankTable& table) {
  Document document(text);
  const Field root = document.Root();
  if (table.version != "2.0") root.Refuse(fmt::format("no topology file for a {} rank table", table.version));
  root["version"].OneOf({"2.0"});
  TopologyReader reader;
  reader.ReadPeers(root, table);
  const Field edges = root["edge_list"];
  for (const Field edge : edges.Objects(0, kMaxEdges)) reader.ReadEdge(edge);
  if (edges.kind() == JsonKind::kList)
    root["edge_count"].ExpectCount(edges.size(), "the length of edge_list");
  ServerWiring wiring = reader.Wiring();
  wiring.warnings = document.Finish();
  return wiring;
}

}  // namespace hccl
