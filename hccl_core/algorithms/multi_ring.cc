#include <array>
#include <utility>

#include "hccl_core/algorithms/catalog.h"

namespace hccl {
namespace {

// No two of the 910's four rings share a link in the same direction.
int MemberOf8PRing(const Team& team, int position) {
  static constexpr std::array<std::array<int, 8>, 4> kOrders = {{
      {0, 1, 2, 6, 5, 4, 7, 3},
      {0, 3, 7, 4, 5, 6, 2, 1},
      {0, 2, 3, 1, 5, 7, 6, 4},
      {0, 4, 6, 7, 5, 1, 3, 2},
  }};
  return kOrders[static_cast<size_t>(team.strand)][static_cast<size_t>(position)];
}

int MemberOfDoubleRing(const Team& team, int position) {
  return team.strand == 0 ? position : team.Wrap(-position);
}

Algorithm Rings(std::string_view name, std::vector<std::string_view> aliases, int count,
                int (*member_at)(const Team&, int)) {
  Algorithm rings = Ring();
  rings.name = name;
  rings.aliases = std::move(aliases);
  rings.broadcast = {};  // A scatter and an all-gather keep every link busy; passing the buffer on does not.
  rings.strands = count;
  rings.member_at = member_at;
  return rings;
}

}  // namespace

Algorithm Ring8P() {
  Algorithm rings = Rings("8p_ring", {"ring_8p", "multi_ring", "four_ring"}, 4, MemberOf8PRing);
  rings.only_size = 8;
  return rings;
}

Algorithm DoubleRing() {
  Algorithm rings = Rings("double_ring", {}, 2, MemberOfDoubleRing);
  rings.first_strand_loads_at_once = true;
  return rings;
}

}  // namespace hccl
