#include "models/topology/link_names.h"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <numeric>

#include "models/cluster/cluster_spec.h"

namespace hcclsim {
namespace {

constexpr size_t kMaxListedRuns = 12;

std::string_view Trim(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

Adjacency AllCables(const CableGraph& graph) {
  std::vector<Edge> edges;
  for (CableId id = 0; id < graph.cables().size(); ++id) {
    const Cable& cable = graph.cables()[id];
    if (cable.a != kNoNode) edges.push_back({cable.a, cable.b, id});
  }
  return {graph.nodes(), edges};
}

}  // namespace

std::vector<std::pair<std::string_view, std::string_view>> SplitsOfLinkName(std::string_view name) {
  std::vector<std::pair<std::string_view, std::string_view>> splits;
  for (size_t hyphen = name.find('-'); hyphen != std::string_view::npos;
       hyphen = name.find('-', hyphen + 1)) {
    const std::string_view left = Trim(name.substr(0, hyphen));
    const std::string_view right = Trim(name.substr(hyphen + 1));
    if (!left.empty() && !right.empty()) splits.emplace_back(left, right);
  }
  return splits;
}

LinkNames::LinkNames(const CableGraph& graph) : graph_(graph), adjacency_(AllCables(graph)) {}

std::vector<CableId> LinkNames::CablesBetween(NodeId a, NodeId b) const {
  if (adjacency_.Of(a).size() > adjacency_.Of(b).size()) std::swap(a, b);
  std::vector<CableId> cables;
  for (const Port& port : adjacency_.Of(a)) {
    if (port.peer == b) cables.push_back(CableOf(port.link));
  }
  return cables;
}

std::vector<CableId> LinkNames::CablesOf(NodeId node, bool wiring_too) const {
  std::vector<CableId> cables;
  for (const Port& port : adjacency_.Of(node)) {
    if (wiring_too || graph_.cables()[CableOf(port.link)].plane == Plane::kFabric)
      cables.push_back(CableOf(port.link));
  }
  return cables;
}

NodeId LinkNames::FindSwitch(std::string_view name, const std::string& key) const {
  const auto is_switch = [&](NodeId node) { return node >= graph_.ranks() && !adjacency_.Of(node).empty(); };
  if (const std::optional<NodeId> node = graph_.FindNode(name); node && is_switch(*node)) return *node;
  std::vector<NodeId> switches;
  for (NodeId node = 0; node < graph_.nodes(); ++node) {
    if (is_switch(node)) switches.push_back(node);
  }
  throw SpecError(
      key, fmt::format("no switch with links is called '{}'; the switches are {}", name, Describe(switches)));
}

std::string LinkNames::NameOf(CableId cable) const {
  const Cable& ends = graph_.cables()[cable];
  if (ends.a == kNoNode) return graph_.labels().at(cable);
  std::string name = graph_.NodeName(ends.a) + "-" + graph_.NodeName(ends.b);
  const std::vector<CableId> parallel = CablesBetween(ends.a, ends.b);
  if (parallel.size() == 1) return name;
  return fmt::format("{}#{}", name, std::ranges::find(parallel, cable) - parallel.begin() + 1);
}

// "rank0 to rank7, switch"
std::string LinkNames::Describe(std::vector<NodeId> nodes) const {
  std::ranges::sort(nodes);
  std::string text;
  for (size_t first = 0, runs = 0; first < nodes.size(); ++runs) {
    if (runs == kMaxListedRuns) return text + " and more";
    const NodeFamily& family = graph_.FamilyOf(nodes[first]);
    size_t last = first;
    while (last + 1 < nodes.size() && nodes[last + 1] <= nodes[last] + 1 &&
           nodes[last + 1] < family.first + family.count) {
      ++last;
    }
    text += (runs == 0 ? "" : ", ") + graph_.NodeName(nodes[first]);
    if (nodes[last] != nodes[first]) text += " to " + graph_.NodeName(nodes[last]);
    first = last + 1;
  }
  return text.empty() ? "nothing" : text;
}

std::pair<NodeId, NodeId> LinkNames::FindEnds(std::string_view name, const std::string& key) const {
  std::string problem = fmt::format("'{}' is not a link; expected two nodes, as in A-B", name);
  for (const auto& [left, right] : SplitsOfLinkName(name)) {
    const std::optional<NodeId> a = graph_.FindNode(left);
    const std::optional<NodeId> b = graph_.FindNode(right);
    if (a && b) return {*a, *b};
    problem = fmt::format("no node is called '{}'", a ? right : left);
  }
  if (!graph_.labels().empty()) {
    problem = fmt::format("the platform file has no link '{}', as it has '{}'; other links are A-B", name,
                          graph_.labels().begin()->second);
  }
  std::vector<NodeId> all(graph_.nodes());
  std::iota(all.begin(), all.end(), 0);
  throw SpecError(key, fmt::format("{}; the nodes are {}", problem, Describe(all)));
}

// An exact match wins over one in another letter case.
std::optional<CableId> LinkNames::FindLabel(const std::string& name) const {
  std::optional<CableId> found;
  for (const auto& [cable, label] : graph_.labels()) {
    if (label == name) return cable;
    if (!found && strcasecmp(label.c_str(), name.c_str()) == 0) found = cable;
  }
  return found;
}

CableId LinkNames::Find(std::string_view name, const std::string& key) const {
  if (const std::optional<CableId> cable = FindLabel(std::string(name))) return *cable;
  const size_t hash = name.find('#');
  const auto [a, b] = FindEnds(name.substr(0, hash), key);
  const std::vector<CableId> cables = CablesBetween(a, b);
  if (cables.empty()) {
    std::vector<NodeId> peers;
    for (const Port& port : adjacency_.Of(a)) peers.push_back(port.peer);
    throw SpecError(key, fmt::format("no link joins {0} and {1}; {0} has links to {2}", graph_.NodeName(a),
                                     graph_.NodeName(b), Describe(peers)));
  }
  if (hash == std::string_view::npos && cables.size() == 1) return cables.front();
  for (size_t index = 0; index < cables.size(); ++index) {
    if (name.ends_with(fmt::format("#{}", index + 1))) return cables[index];
  }
  const std::string plain = graph_.NodeName(a) + "-" + graph_.NodeName(b);
  throw SpecError(key, fmt::format("'{0}' does not pick one of the {1} links {2}; expected {2}#1 to {2}#{1}",
                                   name, cables.size(), plain));
}

}  // namespace hcclsim
