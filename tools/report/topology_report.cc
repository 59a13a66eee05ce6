#include "tools/report/topology_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <ostream>
#include <tuple>

#include "models/topology/bisection.h"
#include "models/topology/fabric_parts.h"
#include "models/topology/fabric_sizing.h"
#include "tools/report/text_table.h"
#include "tools/scenario/quantity.h"

namespace hcclsim {
namespace {

constexpr size_t kMaxTableRows = 32;

std::string_view Name(Plane plane) { return plane == Plane::kWiring ? "wiring" : "fabric"; }
std::string_view Name(LinkType type) { return kLinkTypeNames[static_cast<size_t>(type)]; }
std::string Gigabytes(Bandwidth rate) { return fmt::format("{:.10g}", rate.bytes_per_second / 1e9); }

// "0-1,4-5"
std::string Runs(const std::vector<uint32_t>& numbers) {
  std::vector<std::string> runs;
  for (size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    runs.push_back(first == last ? fmt::format("{}", numbers[first])
                                 : fmt::format("{}-{}", numbers[first], numbers[last]));
  }
  return fmt::format("{}", fmt::join(runs, ","));
}

struct Server {
  std::string id;
  uint32_t superpod = 0;
  std::vector<uint32_t> ranks;
  std::vector<uint32_t> devices;  // One for each rank.
};

// Cables that are alike and join the same kinds of node.
struct LinkGroup {
  std::string between;
  Cable sample;
  size_t count = 0;
};

std::vector<LinkGroup> GroupLinks(const CableGraph& graph) {
  const auto kind = [&](NodeId node) -> std::string_view {
    if (node == kNoNode) return "";
    const NodeFamily& family = graph.FamilyOf(node);
    return family.numbered ? std::string_view(family.stem) : "switch";
  };
  std::vector<LinkGroup> groups;
  std::map<std::tuple<std::string_view, std::string_view, Plane, LinkType, double, Duration>, size_t> index;
  for (const Cable& cable : graph.cables()) {
    const std::string_view a = kind(std::min(cable.a, cable.b));
    const std::string_view b = kind(std::max(cable.a, cable.b));
    const auto [entry, is_new] = index.try_emplace(
        {a, b, cable.plane, cable.type, cable.spec.bandwidth.bytes_per_second, cable.spec.latency},
        groups.size());
    if (is_new) groups.push_back({a.empty() ? "(platform file)" : fmt::format("{}-{}", a, b), cable});
    ++groups[entry->second].count;
  }
  return groups;
}

struct Summary {
  Summary(const ClusterSpec& spec, const std::vector<std::string>& server_ids, Topology& topology)
      : cluster(spec),
        graph(topology.graph()),
        servers(CountServers(spec)),
        superpods(std::ranges::max(spec.ranks, {}, &Placement::superpod).superpod + 1),
        links(GroupLinks(graph)),
        wiring_bisection(*BisectionBandwidth(topology, Plane::kWiring)),
        fabric_bisection(BisectionBandwidth(topology, Plane::kFabric)) {
    for (uint32_t rank = 0; rank < graph.ranks(); ++rank) {
      const Placement& place = cluster.ranks[rank];
      Server& server = servers[place.server];
      if (!server_ids.empty()) server.id = server_ids[place.server];
      server.superpod = place.superpod;
      server.ranks.push_back(rank);
      server.devices.push_back(place.device);
    }
  }

  std::string_view FabricName() const { return kFabricKindNames[static_cast<size_t>(cluster.fabric.kind)]; }
  Bandwidth Bisection() const {
    return {wiring_bisection.bytes_per_second + fabric_bisection->bytes_per_second};
  }

  const ClusterSpec& cluster;
  const CableGraph& graph;
  std::vector<Server> servers;
  uint32_t superpods;
  size_t switches = CountFabricParts(graph).switches;
  std::vector<LinkGroup> links;
  Bandwidth wiring_bisection;
  std::optional<Bandwidth> fabric_bisection;
};

void WriteFirstRows(std::ostream& out, const std::vector<Column>& columns,
                    std::vector<std::vector<std::string>> rows) {
  const size_t all = rows.size();
  rows.resize(std::min(all, kMaxTableRows));
  out << '\n';
  WriteTextTable(out, columns, rows);
  if (all > rows.size()) out << fmt::format("and {} more; --format json lists them all\n", all - rows.size());
}

void WriteTable(std::ostream& out, const Summary& summary) {
  const uint32_t ranks = summary.graph.ranks();
  out << fmt::format("{} on {}, chip {}\n", Counted(ranks, "rank"), Counted(summary.servers.size(), "server"),
                     summary.cluster.chip.name);
  std::vector<std::vector<std::string>> rows;
  rows.reserve(summary.servers.size());
  for (const Server& server : summary.servers) {
    rows.push_back({std::to_string(rows.size()), server.id,
                    summary.superpods > 1 ? std::to_string(server.superpod) : "", Runs(server.ranks),
                    Runs(server.devices)});
  }
  WriteFirstRows(out, {{"server", true}, {"id"}, {"superpod", true}, {"ranks"}, {"devices"}},
                 std::exchange(rows, {}));
  for (const auto& [between, cable, count] : summary.links) {
    rows.push_back({std::to_string(count), between, std::string(Name(cable.plane)),
                    std::string(Name(cable.type)), Gigabytes(cable.spec.bandwidth),
                    MicrosecondsText(cable.spec.latency)});
  }
  WriteFirstRows(
      out,
      {{"links", true}, {"between"}, {"part"}, {"type"}, {"GB/s each way", true}, {"latency (us)", true}},
      rows);

  out << fmt::format("\nfabric: {}", summary.FabricName());
  if (summary.switches > 1) out << fmt::format(", {} switches", summary.switches);
  if (!summary.fabric_bisection) {
    out << fmt::format("\nbisection bandwidth: not computed for a platform file with over {} ranks\n",
                       kMaxRanksToBisectByRoutes);
  } else if (ranks == 1) {
    out << "\nbisection bandwidth: none, with one rank\n";
  } else {
    out << fmt::format(
        "\nbisection bandwidth: {} GB/s (fabric {}, wiring {}), the maximum flow from ranks 0-{} to {}-{}\n",
        Gigabytes(summary.Bisection()), Gigabytes(*summary.fabric_bisection),
        Gigabytes(summary.wiring_bisection), (ranks / 2) - 1, ranks / 2, ranks - 1);
  }
}

void WriteJson(std::ostream& out, const Summary& summary) {
  std::vector<std::string> links;
  links.reserve(summary.links.size());
  for (const auto& [between, cable, count] : summary.links) {
    links.push_back(fmt::format(
        R"({{"count": {}, "between": "{}", "part": "{}", "type": "{}", "bandwidth_GBps": {}, "latency_us": {}}})",
        count, between, Name(cable.plane), Name(cable.type), Gigabytes(cable.spec.bandwidth),
        MicrosecondsText(cable.spec.latency)));
  }
  std::vector<std::string> servers;
  servers.reserve(summary.servers.size());
  for (const Server& server : summary.servers) {
    servers.push_back(
        fmt::format(R"({{"server": {}, "id": {}, "superpod": {}, "ranks": [{}], "devices": [{}]}})",
                    servers.size(), server.id.empty() ? "null" : JsonString(server.id), server.superpod,
                    fmt::join(server.ranks, ", "), fmt::join(server.devices, ", ")));
  }
  const bool known = summary.fabric_bisection.has_value();
  out << fmt::format(
             R"({{"format": 1, "chip": {}, "fabric": "{}", "ranks": {}, "servers": {}, "superpods": {}, "switches": {}, "links": {},)",
             JsonString(summary.cluster.chip.name), summary.FabricName(), summary.graph.ranks(),
             servers.size(), summary.superpods, summary.switches, summary.graph.cables().size())
      << fmt::format(
             "\n \"bisection_GBps\": {}, \"fabric_bisection_GBps\": {}, \"wiring_bisection_GBps\": {},",
             known ? Gigabytes(summary.Bisection()) : "null",
             known ? Gigabytes(*summary.fabric_bisection) : "null", Gigabytes(summary.wiring_bisection))
      << fmt::format("\n \"link_groups\": [\n  {}],\n \"placement\": [\n  {}]}}\n", fmt::join(links, ",\n  "),
                     fmt::join(servers, ",\n  "));
}

void WriteCsv(std::ostream& out, const Topology& topology) {
  out << "link,part,type,bandwidth_GBps,latency_us\n";
  CableId id = 0;
  for (const Cable& cable : topology.graph().cables()) {
    out << fmt::format("{},{},{},{},{}\n", CsvCell(topology.CableName(id++)), Name(cable.plane),
                       Name(cable.type), Gigabytes(cable.spec.bandwidth),
                       MicrosecondsText(cable.spec.latency));
  }
}

}  // namespace

void WriteTopologyReport(std::ostream& out, const ClusterSpec& cluster,
                         const std::vector<std::string>& server_ids, Topology& topology, Format format) {
  if (format == Format::kCsv) {
    WriteCsv(out, topology);
  } else {
    (format == Format::kJson ? WriteJson : WriteTable)(out, Summary(cluster, server_ids, topology));
  }
}

}  // namespace hcclsim
