#include "tools/scenario/fabric_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "models/topology/link_names.h"
#include "tools/scenario/simai_topology.h"

namespace hcclsim {
namespace {

using enum FabricKind;

template <typename... Kinds>
constexpr uint32_t Mask(Kinds... kinds) {
  return ((1U << static_cast<uint32_t>(kinds)) | ...);
}

constexpr uint32_t kTiered = Mask(kLeafSpine, kRail, kFatTree);
constexpr uint32_t kAnyKind = ~0U;

struct Key {
  std::string_view name;
  uint32_t kinds;
  std::optional<uint32_t> FabricSpec::* count = nullptr;
};

constexpr auto kKeys = std::to_array<Key>({
    {"kind", kAnyKind},
    {"link", kAnyKind},
    {"routing", kTiered | Mask(kSwitch, kGraph)},
    {"servers_per_leaf", kTiered, &FabricSpec::servers_per_leaf},
    {"spines", kTiered, &FabricSpec::spines},
    {"uplink", kTiered},
    {"oversubscription", kTiered},
    {"k", Mask(kFatTree), &FabricSpec::k},
    {"leaves_per_pod", Mask(kFatTree), &FabricSpec::leaves_per_pod},
    {"cores", Mask(kFatTree), &FabricSpec::cores},
    {"core_link", Mask(kFatTree)},
    {"dimensions", Mask(kTorus)},
    {"groups", Mask(kDragonfly), &FabricSpec::groups},
    {"routers_per_group", Mask(kDragonfly), &FabricSpec::routers_per_group},
    {"nodes_per_router", Mask(kDragonfly), &FabricSpec::nodes_per_router},
    {"local_link", Mask(kDragonfly)},
    {"global_link", Mask(kDragonfly)},
    {"nodes", Mask(kGraph)},
    {"links", Mask(kGraph)},
    {"server_wiring", Mask(kGraph)},
    {"file", Mask(kGraph, kSimGrid)},
});

constexpr size_t kMaxDimensions = 16;
constexpr double kMaxOversubscription = 1e6;

std::string KindsIn(uint32_t kinds) {
  std::string names;
  for (size_t kind = 0; kind < kFabricKindNames.size(); ++kind) {
    if ((kinds & Mask(kind)) != 0)
      names += fmt::format("{}{}", names.empty() ? "" : " or ", kFabricKindNames[kind]);
  }
  return names;
}

void CheckKeys(const Field& fabric, FabricKind kind) {
  std::vector<std::string_view> allowed;
  for (const Key& key : kKeys) {
    if ((key.kinds & Mask(kind)) != 0) {
      allowed.push_back(key.name);
    } else if (const Field field = fabric[key.name]) {
      field.Fail(fmt::format("does not apply to a fabric of kind {}; it needs kind: {}", KindsIn(Mask(kind)),
                             KindsIn(key.kinds)));
    }
  }
  fabric.AllowKeys(allowed);
}

LinkSpec Overridden(LinkSpec link, const Field& bandwidth, const Field& latency) {
  if (bandwidth) link.bandwidth = bandwidth.Rate();
  if (latency) link.latency = latency.Time();
  return link;
}

// A map, or a rate alone.
std::optional<LinkSpec> ReadLink(const Field& link, const LinkSpec& rest) {
  if (!link) return std::nullopt;
  if (link.IsScalar()) return LinkSpec{link.Rate(), rest.latency};
  link.AllowKeys({"bandwidth", "latency"});
  return Overridden(rest, link["bandwidth"], link["latency"]);
}

// `2`, or `2:1`.
double ReadOversubscription(const Field& field) {
  const std::vector<std::string_view> sides = Split(field.Text(), ':');
  const auto side = [&](size_t index) {
    return Field::Literal(std::string(sides[index]), field.Place()).Number();
  };
  const double ratio = sides.size() == 2 ? side(0) / side(1) : field.Number();
  if (ratio >= 1 / kMaxOversubscription && ratio <= kMaxOversubscription) return ratio;
  field.Fail("expected a ratio from 1e-6 to 1e6, such as 2 or 3:2");
}

void ReadTiers(const Field& fabric, FabricSpec& spec) {
  if (const Field ratio = fabric["oversubscription"]) {
    const Field uplink = fabric["uplink"];
    if (uplink && (uplink.IsScalar() || uplink["bandwidth"])) {
      ratio.Fail("this and the uplink's bandwidth both set the rate to the spines; keep one");
    }
    spec.oversubscription = ReadOversubscription(ratio);
  }
  if (!spec.k) return;
  if (*spec.k % 2 != 0) fabric["k"].Fail("expected an even number: the ports of one switch");
  for (const std::string_view key : {"servers_per_leaf", "spines", "leaves_per_pod", "cores"}) {
    if (fabric[key]) fabric[key].Fail("k already fixes this; give k alone, or the counts without k");
  }
}

// `[4, 4]`, or `4x4`.
std::vector<uint32_t> ReadDimensions(const Field& field) {
  std::vector<Field> sizes;
  if (field.IsScalar()) {
    const std::string text = LowerCase(field.Text());
    for (const std::string_view size : Split(text, 'x'))
      sizes.push_back(Field::Literal(std::string(size), field.Place()));
  } else {
    sizes = field.Items();
  }
  if (field && (sizes.empty() || sizes.size() > kMaxDimensions)) {
    field.Fail(fmt::format("expected 1 to {} sizes, such as [4, 4]", kMaxDimensions));
  }
  std::vector<uint32_t> dimensions(sizes.size());
  std::ranges::transform(sizes, dimensions.begin(),
                         [](const Field& size) { return size.Count(1, hccl::kMaxRanks); });
  return dimensions;
}

// The links of an explicit graph. Listing `nodes` is optional, and catches misspelt names.
class LinkListReader {
 public:
  LinkListReader(const Field& nodes, const LinkSpec& usual) : usual_(usual) {
    for (const Field& node : nodes.Items()) declared_.insert(LowerCase(node.Text()));
  }

  GraphLink Read(const Field& item) const {
    if (item.IsScalar()) return Between(item, usual_);
    if (item.IsMap()) {
      item.AllowKeys({"link", "from", "to", "bandwidth", "latency"});
      const LinkSpec link = Overridden(usual_, item["bandwidth"], item["latency"]);
      if (!item["from"] && !item["to"]) return Between(item["link"], link);
      if (item["link"]) item.Fail("expected link, or from and to, but not both");
      return {Node(item["from"], item["from"].Text()), Node(item["to"], item["to"].Text()), link};
    }
    std::vector<Field> parts = item.Items();
    if (parts.size() < 2 || parts.size() > 4) item.Fail("expected [a, b] or [a, b, bandwidth, latency]");
    parts.resize(4, Field::Absent(""));
    return {Node(parts[0], parts[0].Text()), Node(parts[1], parts[1].Text()),
            Overridden(usual_, parts[2], parts[3])};
  }

 private:
  static bool IsNumber(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
  }

  bool IsKnown(std::string_view name) const {
    const std::string lower = LowerCase(name);
    return declared_.contains(lower) || IsNumber(lower.starts_with("rank") ? lower.substr(4) : lower);
  }

  std::string Node(const Field& place, std::string_view text) const {
    const std::string name(Trim(text));
    if (name.empty() || name.find_first_of(std::string_view("#\0", 2)) != std::string::npos) {
      place.Fail("expected a node's name, without '#'");
    }
    if (!declared_.empty() && !IsKnown(name))
      place.Fail(Quote(name) + " is neither a rank nor listed in nodes");
    return IsNumber(name) ? "rank" + name : name;
  }

  GraphLink Between(const Field& ends, const LinkSpec& link) const {
    if (ends.IsList()) {
      if (ends.Items().size() != 2) ends.Fail("expected two nodes");
      GraphLink pair = Read(ends);
      pair.link = link;
      return pair;
    }
    auto splits = SplitsOfLinkName(ends.Text());
    if (splits.size() > 1) {
      std::erase_if(splits,
                    [&](const auto& split) { return !IsKnown(split.first) || !IsKnown(split.second); });
    }
    if (splits.size() != 1) {
      ends.Fail(fmt::format("{} is not clearly two nodes; expected a-b, or [a, b] for names with a hyphen",
                            Quote(ends.Text())));
    }
    return {Node(ends, splits[0].first), Node(ends, splits[0].second), link};
  }

  LinkSpec usual_;
  std::set<std::string> declared_;
};

void ReadGraph(const Field& fabric, const LinkSpec& usual, FabricSpec& spec) {
  const Field file = fabric["file"];
  const Field wiring = fabric["server_wiring"];
  if (!file) {
    if (wiring) wiring.Fail("applies to a SimAI topology file only");
    const LinkListReader reader(fabric["nodes"], usual);
    for (const Field& item : fabric["links"].Items()) spec.links.push_back(reader.Read(item));
    if (spec.links.empty())
      fabric.Fail("a graph needs links, such as [rank0-s, rank1-s], or a SimAI topology file");
    return;
  }
  for (const std::string_view key : {"link", "links", "nodes"}) {
    if (fabric[key]) fabric[key].Fail("the file already gives every link; keep one of the two");
  }
  static constexpr std::array<std::string_view, 2> kWirings = {"file", "chip"};
  file.Read([&](const std::string& /*text*/) { ReadSimAiTopology(file.Path(), spec); });
  if (wiring && kWirings[wiring.Choice(kWirings)] == "chip") spec.server_link.reset();
}

}  // namespace

FabricSpec ReadFabric(const Field& fabric, const ChipProfile& chip) {
  if (fabric.IsScalar()) {
    fabric.Choice(kFabricKindNames);
    return ReadFabric(Field::Absent(fabric.Place()).With("kind", fabric), chip);
  }
  FabricSpec spec;
  if (const Field kind = fabric["kind"]) spec.kind = kind.Choice<FabricKind>(kFabricKindNames);
  CheckKeys(fabric, spec.kind);
  if (const Field routing = fabric["routing"]) spec.routing = routing.Choice<Routing>(kRoutingNames);
  for (const Key& key : kKeys) {
    if (key.count != nullptr && fabric[key.name])
      spec.*key.count = fabric[key.name].Count(1, hccl::kMaxRanks);
  }
  const bool dragonfly = spec.kind == kDragonfly;
  spec.link = ReadLink(fabric["link"], chip.nic);
  spec.uplink = ReadLink(fabric[dragonfly ? "local_link" : "uplink"], chip.nic);
  spec.top_link = ReadLink(fabric[dragonfly ? "global_link" : "core_link"], chip.nic);
  spec.dimensions = ReadDimensions(fabric["dimensions"]);
  ReadTiers(fabric, spec);
  if (spec.kind == kGraph) ReadGraph(fabric, spec.link.value_or(chip.nic), spec);
  if (spec.kind == kSimGrid) spec.platform_file = fabric["file"].Path();
  return spec;
}

}  // namespace hcclsim
