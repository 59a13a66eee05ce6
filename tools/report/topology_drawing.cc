#include "tools/report/topology_drawing.h"

#include <fmt/core.h>

#include <ostream>
#include <set>
#include <string>
#include <vector>

#include "models/topology/fabric_sizing.h"
#include "tools/scenario/input_error.h"

namespace hcclsim {
namespace {

// Graphviz reads both escapes and HTML entities in a label.
std::string DotLabel(std::string_view text) {
  std::string label = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') label += '\\';
    label += letter;
    if (letter == '&') label += "amp;";
  }
  return label + '"';
}

}  // namespace

void WriteTopologyDrawing(std::ostream& out, const ClusterSpec& cluster, const CableGraph& graph) {
  if (!graph.labels().empty()) {
    throw InputError(
        "a fabric of kind simgrid cannot be drawn: a platform file gives routes, not the ends of its links");
  }
  out << "graph cluster {\n  rankdir=BT\n  edge [fontsize=8]\n";
  std::vector<std::string> servers(CountServers(cluster));
  for (NodeId rank = 0; rank < graph.ranks(); ++rank) {
    servers[cluster.ranks[rank].server] += fmt::format("    n{0} [label=\"rank{0}\"]\n", rank);
  }
  const bool boxes = servers.size() < graph.ranks();
  for (size_t server = 0; server < servers.size(); ++server) {
    out << (boxes ? fmt::format("  subgraph cluster_{0} {{\n    label=\"server {0}\"\n{1}  }}\n", server,
                                servers[server])
                  : servers[server]);
  }
  std::set<NodeId> switches;
  for (const Cable& cable : graph.cables()) {
    for (const NodeId end : {cable.a, cable.b}) {
      if (end < graph.ranks() || !switches.insert(end).second) continue;
      out << fmt::format("  n{} [shape=box, label={}]\n", end, DotLabel(graph.NodeName(end)));
    }
    const bool is_wiring = cable.plane == Plane::kWiring;
    const bool is_mesh = is_wiring && cable.b < graph.ranks();
    const std::string rate = fmt::format("{:.4g} GB/s", cable.spec.bandwidth.bytes_per_second / 1e9);
    out << fmt::format("  n{} -- n{} [{}=\"{}\"{}{}]\n", cable.a, cable.b, is_wiring ? "tooltip" : "label",
                       rate, is_wiring ? ", color=gray" : "", is_mesh ? ", constraint=false" : "");
  }
  out << "}\n";
}

}  // namespace hcclsim
