#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <memory_resource>
#include <optional>
#include <string>
#include <vector>

#include "tools/check/findings.h"
#include "tools/check/provenance.h"

namespace hcclsim {

// Bytes of one device's memory.
struct DeviceRange {
  hccl::RankId rank = 0;
  hccl::Address address = 0;
  hccl::Bytes size = 0;
};

// What each range of memory holds and who has touched it, without its bytes. Every access is held against
// those that it conflicts with, and one that is not ordered after them is a race.
class ShadowMemory {
 public:
  // A range that holds something else than it should.
  struct Difference {
    hccl::Address address = 0;
    hccl::Bytes size = 0;
    Content value;
    std::optional<Site> writer;
  };

  ShadowMemory(HappensBefore& order, Provenance& provenance, Findings& findings)
      : order_(order), provenance_(provenance), findings_(findings) {}

  // Starts an allocation afresh. `name` must outlive it.
  void Allocate(hccl::RankId rank, hccl::Address address, std::string_view name, const Site& site);
  // Its owner may now do anything to it.
  void Free(hccl::RankId rank, hccl::Address address, const Site& site);
  // As in "rank 3's output[0, 4096)". Requires an allocation.
  std::string Describe(DeviceRange extent);

  // All extents lie inside allocations.
  void Fill(DeviceRange extent, const Content& value, const Site& site);
  void Copy(DeviceRange source, DeviceRange target, const Site& site);
  // Atomic reductions do not conflict with each other. With `watch_order`, returns the site of one that this
  // may overtake.
  std::optional<Site> Reduce(DeviceRange source, DeviceRange target, hccl::Reduction reduction,
                             bool is_atomic, bool watch_order, const Site& site);
  std::optional<Difference> Compare(DeviceRange extent, const Content& expected);

 private:
  enum class Use : uint8_t { kRead, kAtomic, kWrite };

  // An entry of a list of accesses. Lists share their tails, so a split copies none.
  struct Access {
    Moment moment = 0;
    uint32_t site = 0;
    uint32_t next = 0;
  };
  // The accesses fall into phases: one write, or any number of reads or of atomics. Each is ordered after the
  // whole phase before its own, so older phases can be forgotten.
  struct History {
    uint32_t current = 0;
    uint32_t previous = 0;
    Use use = Use::kWrite;
    Use previous_use = Use::kWrite;

    bool operator==(const History&) const = default;
  };
  struct Segment {
    hccl::Address begin = 0;
    Content value;
    History history;
    uint32_t writer = 0;
  };
  using Segments = std::pmr::map<hccl::Address, Segment>;  // By end.
  struct Allocation {
    Segments segments;
    Segments::iterator finger;  // Where the last access was, as the next is often beside it.
    std::string_view name;
  };
  // A run of one value that is on its way to the target, up to the address `end` there.
  struct Piece {
    hccl::Address end = 0;
    Content value;
  };

  Allocation& AllocationAt(hccl::RankId rank, hccl::Address address);
  static Segments::iterator Find(Allocation& allocation, hccl::Address address);
  static Segments::iterator CutAt(Segments& segments, Segments::iterator segment, hccl::Address end);
  // Records the access in each segment of `extent`, after calling `visit` on it, which may cut it shorter.
  template <typename Visit>
  Segments::iterator Touch(DeviceRange extent, Use use, uint32_t site, Visit visit);
  History After(const History& history, Use use, uint32_t site, DeviceRange extent);
  void ReportRace(DeviceRange extent, uint32_t site, Use use, uint32_t rival, Use rival_use);
  void Read(DeviceRange source, hccl::Address target, uint32_t site);
  void WritePieces(DeviceRange target, uint32_t site);

  HappensBefore& order_;
  Provenance& provenance_;
  Findings& findings_;
  std::pmr::unsynchronized_pool_resource pool_;
  std::vector<std::vector<std::unique_ptr<Allocation>>> allocations_;  // By rank and number.
  Arena<Site> sites_;
  Arena<Access> accesses_;
  std::vector<Piece> pieces_;
};

}  // namespace hcclsim
