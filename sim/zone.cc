#include "sim/zone.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

#include "sim/child_process.h"
#include "sim/simgrid_engine.h"

namespace hcclsim::sim {
namespace {

namespace s4u = simgrid::s4u;

constexpr auto kSplit = s4u::Link::SharingPolicy::SPLITDUPLEX;
constexpr uintmax_t kMaxFileMebibytes = 64;

std::vector<uint32_t> NumbersIn(std::string name) {
  std::ranges::replace_if(name, [](char letter) { return letter < '0' || letter > '9'; }, ' ');
  std::istringstream numbers(name);
  return {std::istream_iterator<uint32_t>(numbers), {}};
}

// SimGrid would apply these to its own models only, so here they would silently do nothing.
void RefuseUnusedFeatures(const std::string& path) {
  std::ifstream file(path);
  std::string piece;
  while (std::getline(file, piece, '<')) {
    if (piece.starts_with("!--")) {
      while (piece.find("-->") == std::string::npos && std::getline(file, piece, '<')) continue;
      continue;
    }
    const std::string_view tag = std::string_view(piece).substr(0, piece.find('>'));
    for (const std::string_view feature : {"bandwidth_file", "latency_file", "state_file", "trace_connect"}) {
      if (tag.find(feature) == std::string_view::npos) continue;
      throw Unsupported(fmt::format("{}: {} is not supported; use the scenario's faults", path, feature));
    }
    if (tag.starts_with("config"))
      throw Unsupported(fmt::format("{}: <config> is not supported; remove it", path));
  }
}

// The child's side: builds the platform and describes it, then looks up routes.
class ZoneServer {
 public:
  explicit ZoneServer(const ZoneSpec& spec) {
    s4u::Host::on_creation_cb([this](const s4u::Host& host) {
      if (announced_.insert(&host).second)
        hosts_.push_back(&host);  // Each zone around it announces it again.
    });
    s4u::Link::on_creation_cb([this](const s4u::Link& link) { created_.push_back(&link); });
    std::visit([this](const auto& shape) { Build(shape); }, spec);
  }

  Message Describe() const {
    Message answer;
    answer.Put(static_cast<uint32_t>(hosts_.size()));
    for (const ZoneCable& cable : cables_) {
      answer.Put(cable.a, cable.b, cable.bandwidth, cable.latency, cable.is_fat_pipe).PutText(cable.name);
    }
    return answer;
  }

  Message FindRoutes(Message& question) const {
    const s4u::Host* from = hosts_[question.Take<uint32_t>()];
    const auto first = question.Take<uint32_t>();
    const auto last = question.Take<uint32_t>();
    Message answer;
    for (uint32_t to = first; to <= last; ++to) {
      std::vector<s4u::Link*> links;
      double latency = 0;
      if (hosts_[to] != from) from->route_to(hosts_[to], links, &latency);
      answer.Put(links.size());
      for (const s4u::Link* link : links) {
        answer.Put(ids_.at(link));
        latency -= link->get_latency();
      }
      answer.Put(Duration::FromPicoseconds(std::max(latency, 0.0) * 1e12));
    }
    return answer;
  }

 private:
  static s4u::ClusterCallbacks PlainHosts() {
    return s4u::ClusterCallbacks([](s4u::NetZone* zone, const auto& /*coordinates*/, unsigned long id) {
      simgrid::kernel::routing::NetPoint* no_gateway = nullptr;
      return std::pair(zone->create_host(std::to_string(id), 1)->seal()->get_netpoint(), no_gateway);
    });
  }

  void Build(const TorusShape& shape) {
    const std::vector<unsigned long> dimensions(shape.dimensions.begin(), shape.dimensions.end());
    s4u::create_torus_zone("torus", nullptr, dimensions, PlainHosts(), 1, 0, kSplit)->seal();
    // Each host has a link to the next along every dimension: torus_link_from_3_to_0.
    PairLinks([&](const std::string& name, ZoneCable& cable) {
      const std::vector<uint32_t> ends = NumbersIn(name);
      cable = {ends[0], ends[1]};
    });
  }

  void Build(const DragonflyShape& shape) {
    const uint32_t routers = shape.routers_per_group;
    const s4u::DragonflyParams params({shape.groups, 1}, {1, 1}, {routers, 1}, shape.hosts_per_router);
    s4u::create_dragonfly_zone("dragonfly", nullptr, params, PlainHosts(), 1, 0, kSplit)->seal();
    const auto hosts = static_cast<uint32_t>(hosts_.size());
    uint32_t green_links = 0;
    PairLinks([&](const std::string& name, ZoneCable& cable) {
      const std::vector<uint32_t> numbers = NumbersIn(name);
      if (name.starts_with("local")) {  // local_link_from_router_5_to_node_1
        cable = {(numbers[0] * shape.hosts_per_router) + numbers[1], hosts + numbers[0]};
      } else if (name.starts_with(
                     "green")) {  // green_link_in_chassis_0_between_routers_1_and_2, group by group
        const uint32_t first = hosts + (green_links++ / (routers * (routers - 1) / 2) * routers);
        cable = {first + numbers[1], first + numbers[2]};
      } else {  // blue_link_between_group_0_and_1_routers_1_and_4
        cable = {hosts + numbers[2], hosts + numbers[3]};
      }
    });
  }

  void Build(const PlatformFile& file) {
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(file.path, error);
    if (error) throw Unsupported(fmt::format("cannot read {}: {}", file.path, error.message()));
    if (size > kMaxFileMebibytes << 20U)
      throw Unsupported(fmt::format("{} passes the limit of {} MiB", file.path, kMaxFileMebibytes));
    // SimGrid would load these as code.
    if (file.path.ends_with(".so") || file.path.ends_with(".dylib"))
      throw Unsupported("expected a platform XML file");
    RefuseUnusedFeatures(file.path);
    SimGridEngine().load_platform(file.path);
    for (s4u::NetZone* zone : SimGridEngine().get_netzone_root()->get_children()) zone->seal();
    PairLinks([](const std::string& name, ZoneCable& cable) { cable.name = name; });
  }

  // Makes a cable of each link, or of each NAME_UP and NAME_DOWN that are alike.
  template <typename Describe>
  void PairLinks(Describe describe) {
    std::map<std::string, const s4u::Link*> downs;
    for (const s4u::Link* link : created_) {
      if (link->get_name().ends_with("_DOWN")) downs[link->get_name()] = link;
    }
    std::erase_if(created_, [&](const s4u::Link* link) { return downs.contains(link->get_name()); });
    for (const auto& [name, link] : downs) created_.push_back(link);
    for (const s4u::Link* link : created_) {
      std::string name = link->get_name();
      const auto id = static_cast<LinkId>(2 * cables_.size());
      if (link->get_sharing_policy() == kSplit || !ids_.emplace(link, id).second) continue;
      if (link->get_sharing_policy() == s4u::Link::SharingPolicy::WIFI) {
        throw Unsupported(fmt::format("link '{}' is Wi-Fi, which is not supported", name));
      }
      if (name.ends_with("_UP")) {
        const std::string stem = name.substr(0, name.rfind('_'));
        const auto down = downs.find(stem + "_DOWN");
        if (down != downs.end() && AreAlike(*link, *down->second) &&
            ids_.emplace(down->second, id + 1).second) {
          name = stem;
        }
      }
      ZoneCable& cable = cables_.emplace_back();
      describe(name, cable);
      cable.bandwidth = {link->get_bandwidth()};
      cable.latency = Duration::FromPicoseconds(link->get_latency() * 1e12);
      cable.is_fat_pipe = link->get_sharing_policy() == s4u::Link::SharingPolicy::FATPIPE;
      const bool in_range =
          link->get_bandwidth() >= 1 && link->get_bandwidth() <= 1e18 && link->get_latency() >= 0;
      if (!in_range) {
        throw Unsupported(
            fmt::format("link '{}' needs 1 to 1e18 bytes per second and no negative latency", name));
      }
    }
  }

  static bool AreAlike(const s4u::Link& a, const s4u::Link& b) {
    return a.get_bandwidth() == b.get_bandwidth() && a.get_latency() == b.get_latency() &&
           a.get_sharing_policy() == b.get_sharing_policy();
  }

  std::vector<const s4u::Host*> hosts_;
  std::unordered_set<const s4u::Host*> announced_;
  std::vector<const s4u::Link*> created_;
  std::unordered_map<const s4u::Link*, LinkId> ids_;
  std::vector<ZoneCable> cables_;
};

}  // namespace

Zone::Zone(const ZoneSpec& spec)
    : server_(std::make_unique<ChildProcess>(
          [&spec, zone = std::shared_ptr<ZoneServer>()](Message& question) mutable {
            if (zone) return zone->FindRoutes(question);
            zone = std::make_shared<ZoneServer>(spec);
            return zone->Describe();
          })) {
  Message answer = server_->Ask({});
  hosts_ = answer.Take<uint32_t>();
  while (!answer.AtEnd()) {
    cables_.push_back({answer.Take<uint32_t>(), answer.Take<uint32_t>(), answer.Take<Bandwidth>(),
                       answer.Take<Duration>(), answer.Take<bool>(), std::string(answer.TakeText())});
  }
}

Zone::~Zone() = default;

std::vector<ZoneRoute> Zone::Routes(uint32_t from, uint32_t first, uint32_t last) {
  Message answer = server_->Ask(Message().Put(from, first, last));
  std::vector<ZoneRoute> routes(last - first + 1);
  for (ZoneRoute& route : routes) {
    route.links.resize(answer.Take<size_t>());
    for (LinkId& link : route.links) link = answer.Take<LinkId>();
    route.more_latency = answer.Take<Duration>();
  }
  return routes;
}

}  // namespace hcclsim::sim
