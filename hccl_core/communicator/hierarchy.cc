#include "hccl_core/communicator/hierarchy.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "hccl_core/types/capabilities.h"

namespace hccl {
namespace {

struct Seat {
  uint32_t superpod;
  uint32_t server;
  uint32_t module;
  int32_t device;
  RankId rank;

  auto operator<=>(const Seat&) const = default;
};

// Numbers names in the order in which they first appear.
class Numbering {
 public:
  uint32_t Of(std::string_view name) { return numbers_.try_emplace(name, size()).first->second; }
  uint32_t size() const { return static_cast<uint32_t>(numbers_.size()); }

 private:
  std::unordered_map<std::string_view, uint32_t> numbers_;
};

bool EvenlySpaced(const std::vector<uint32_t>& starts) {
  return std::ranges::adjacent_find(starts, [&](uint32_t a, uint32_t b) { return b - a != starts[1]; }) ==
         starts.end();
}

bool AreWholePackages(const std::vector<Seat>& seats) {
  for (size_t i = 0; i < seats.size(); i += 2) {
    if (i + 1 == seats.size() || seats[i].server != seats[i + 1].server ||
        seats[i].device / 2 != seats[i + 1].device / 2) {
      return false;
    }
  }
  return true;
}

}  // namespace

Hierarchy GroupRanks(const std::vector<const RankInfo*>& ranks) {
  Numbering superpods;
  Numbering servers;
  std::vector<Seat> seats;
  for (const RankInfo* info : ranks) {
    const uint32_t module =
        static_cast<uint32_t>(info->devicePhyId) / CapabilitiesOf(info->deviceType).module_size;
    seats.push_back({superpods.Of(info->superPodId), servers.Of(info->serverId), module, info->devicePhyId,
                     static_cast<RankId>(seats.size())});
  }
  std::ranges::sort(seats);

  Hierarchy hierarchy{.position = std::vector<uint32_t>(seats.size()), .servers = servers.size()};
  for (uint32_t i = 0; i < seats.size(); ++i) {
    const Seat& seat = seats[i];
    hierarchy.order.push_back(seat.rank);
    hierarchy.position[seat.rank] = i;
    if (i == 0 || seat.superpod != seats[i - 1].superpod) hierarchy.superpod_starts.push_back(i);
    if (i == 0 || seat.server != seats[i - 1].server || seat.module != seats[i - 1].module) {
      hierarchy.module_starts.push_back(i);
    }
  }
  hierarchy.module_starts.push_back(hierarchy.ranks());
  hierarchy.superpod_starts.push_back(hierarchy.ranks());
  hierarchy.equal_modules = EvenlySpaced(hierarchy.module_starts);
  hierarchy.equal_superpods = EvenlySpaced(hierarchy.superpod_starts);
  hierarchy.whole_packages = AreWholePackages(seats);
  return hierarchy;
}

}  // namespace hccl
