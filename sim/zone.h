#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "sim/network.h"
#include "sim/units.h"

namespace hcclsim::sim {

struct TorusShape {
  std::vector<uint32_t> dimensions;
};

// Router g of each group has the link to group g, so `groups` is at most `routers_per_group`.
struct DragonflyShape {
  uint32_t groups = 1;
  uint32_t routers_per_group = 1;
  uint32_t hosts_per_router = 1;
};

struct PlatformFile {
  std::string path;
};

using ZoneSpec = std::variant<TorusShape, DragonflyShape, PlatformFile>;

// Cable c is the links 2c and 2c + 1. Both directions of one that is not split use 2c.
struct ZoneCable {
  // In a torus or dragonfly: its ends, with the routers numbered after the hosts.
  uint32_t a = 0;
  uint32_t b = 0;
  // In a platform file, which does not say where a link ends.
  Bandwidth bandwidth;
  Duration latency;
  bool is_fat_pipe = false;  // Each flow gets all of it.
  std::string name;
};

struct ZoneRoute {
  std::vector<LinkId> links;
  Duration more_latency;  // Than that of the links, from a Vivaldi zone's coordinates.
};

// The hosts, links and fixed routes of a platform that SimGrid builds, in a child process. Throws Unsupported
// with SimGrid's own message for a bad file or a missing route.
class Zone {
 public:
  explicit Zone(const ZoneSpec& spec);
  ~Zone();

  // Those of a file are numbered in its order.
  uint32_t hosts() const { return hosts_; }
  const std::vector<ZoneCable>& cables() const { return cables_; }
  // The route from host `from` to each of the hosts `first` to `last`; nothing but an empty one to itself.
  std::vector<ZoneRoute> Routes(uint32_t from, uint32_t first, uint32_t last);

 private:
  std::unique_ptr<class ChildProcess> server_;
  uint32_t hosts_ = 0;
  std::vector<ZoneCable> cables_;
};

}  // namespace hcclsim::sim
