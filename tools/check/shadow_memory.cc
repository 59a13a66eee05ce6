#include "tools/check/shadow_memory.h"

#include <fmt/core.h>

#include <array>

#include "models/device/device.h"

namespace hcclsim {
namespace {

using hccl::Address;

Address OffsetOf(Address address) { return address & ((Address{1} << kOffsetBits) - 1); }

}  // namespace

inline ShadowMemory::Allocation& ShadowMemory::AllocationAt(hccl::RankId rank, Address address) {
  return *allocations_[rank][address >> kOffsetBits];
}

void ShadowMemory::Allocate(hccl::RankId rank, Address address, std::string_view name, const Site& site) {
  if (rank >= allocations_.size()) allocations_.resize(rank + 1);
  auto& own = allocations_[rank];
  const size_t number = address >> kOffsetBits;
  if (number >= own.size()) own.resize(number + 1);
  own[number] = std::make_unique<Allocation>(Allocation{Segments(&pool_), {}, name});
  const Address base = address - OffsetOf(address);
  // One segment spans all offsets, so that even a request that outlives its buffer finds one.
  const Segment whole{.begin = base, .history = {.current = accesses_.Add({site.moment, sites_.Add(site)})}};
  own[number]->finger = own[number]->segments.emplace(base + OffsetOf(~Address{0}), whole).first;
}

void ShadowMemory::Free(hccl::RankId rank, Address address, const Site& site) {
  Fill({rank, address - OffsetOf(address), OffsetOf(~Address{0})}, {}, site);
}

std::string ShadowMemory::Describe(DeviceRange extent) {
  return fmt::format("rank {}'s {}[{}, {})", extent.rank, AllocationAt(extent.rank, extent.address).name,
                     OffsetOf(extent.address), OffsetOf(extent.address) + extent.size);
}

inline ShadowMemory::Segments::iterator ShadowMemory::Find(Allocation& allocation, Address address) {
  auto segment = allocation.finger;
  if (address >= segment->first) {
    ++segment;
  } else if (address < segment->second.begin) {
    --segment;
  }
  const bool is_near = address >= segment->second.begin && address < segment->first;
  return is_near ? segment : allocation.segments.upper_bound(address);
}

// Returns the part of `segment` below `end`.
inline ShadowMemory::Segments::iterator ShadowMemory::CutAt(Segments& segments, Segments::iterator segment,
                                                            Address end) {
  if (end >= segment->first) return segment;
  const auto lower = segments.emplace_hint(segment, end, segment->second);
  segment->second.begin = end;
  return lower;
}

void ShadowMemory::ReportRace(DeviceRange extent, uint32_t site, Use use, uint32_t rival, Use rival_use) {
  const auto verb = [](const Site& actor, Use how) -> std::string_view {
    if (actor.actor == Site::Actor::kCallStart) return "hands over";
    if (actor.actor == Site::Actor::kCallEnd) return "gives back";
    return std::array{"reads", "reduces into", "writes"}[static_cast<size_t>(how)];
  };
  const Site& first = sites_[rival];
  const Site& second = sites_[site];
  findings_.Add(
      FailureKind::kRace, second.label,
      fmt::format("{} {} {}, and {} {} it, with nothing to order the two", findings_.Describe(first),
                  verb(first, rival_use), Describe(extent), findings_.Describe(second), verb(second, use)),
      {first.rank, second.rank});
}

inline ShadowMemory::History ShadowMemory::After(const History& history, Use use, uint32_t site,
                                                 DeviceRange extent) {
  const Site& own = sites_[site];
  const bool joins = use == history.use && use != Use::kWrite;
  History after = joins ? history : History{0, history.current, use, history.use};
  if (findings_.Wants(FailureKind::kRace, own.label)) {
    for (uint32_t rival = after.previous; rival != 0; rival = accesses_[rival].next) {
      if (order_.Precedes(accesses_[rival].moment, own.moment)) continue;
      ReportRace(extent, site, use, accesses_[rival].site, after.previous_use);
      break;
    }
  }
  after.current = accesses_.Add({own.moment, site, after.current});
  return after;
}

template <typename Visit>
ShadowMemory::Segments::iterator ShadowMemory::Touch(DeviceRange extent, Use use, uint32_t site,
                                                     Visit visit) {
  Allocation& allocation = AllocationAt(extent.rank, extent.address);
  const Address end = extent.address + extent.size;
  auto segment = Find(allocation, extent.address);
  if (segment->second.begin < extent.address) CutAt(allocation.segments, segment, extent.address);
  Segments::iterator first;
  History before;  // Neighbours often share their history, and then also what becomes of it.
  History after;
  for (;; ++segment) {
    segment = visit(allocation.segments, CutAt(allocation.segments, segment, end));
    Segment& part = segment->second;
    if (part.begin == extent.address) first = segment;
    if (part.history != before) {
      before = part.history;
      after = After(before, use, site, {extent.rank, part.begin, segment->first - part.begin});
    }
    part.history = after;
    if (segment->first == end) break;
  }
  allocation.finger = segment;
  return first;
}

void ShadowMemory::Read(DeviceRange source, Address target, uint32_t site) {
  pieces_.clear();
  Touch(source, Use::kRead, site, [&](Segments& /*segments*/, Segments::iterator segment) {
    const Content value = segment->second.value.Moved(source.address, target);
    if (pieces_.empty() || pieces_.back().value != value) pieces_.push_back({.value = value});
    pieces_.back().end = segment->first - source.address + target;
    return segment;
  });
}

void ShadowMemory::WritePieces(DeviceRange target, uint32_t site) {
  const auto first = Touch(target, Use::kWrite, site,
                           [](Segments& /*segments*/, Segments::iterator segment) { return segment; });
  Allocation& allocation = AllocationAt(target.rank, target.address);
  const auto last = allocation.finger;
  allocation.segments.erase(first, last);
  last->second.begin = target.address;
  last->second.writer = site;
  for (const Piece& piece : pieces_) CutAt(allocation.segments, last, piece.end)->second.value = piece.value;
}

void ShadowMemory::Fill(DeviceRange extent, const Content& value, const Site& site) {
  pieces_.assign(1, {extent.address + extent.size, value});
  WritePieces(extent, sites_.Add(site));
}

void ShadowMemory::Copy(DeviceRange source, DeviceRange target, const Site& site) {
  const uint32_t number = sites_.Add(site);
  Read(source, target.address, number);
  WritePieces(target, number);
}

std::optional<Site> ShadowMemory::Reduce(DeviceRange source, DeviceRange target, hccl::Reduction reduction,
                                         bool is_atomic, bool watch_order, const Site& site) {
  const uint32_t number = sites_.Add(site);
  Read(source, target.address, number);
  std::optional<Site> overtaken;
  const Piece* piece = pieces_.data();
  const auto combine = [&](Segments& segments, Segments::iterator segment) {
    if (segment->second.begin == piece->end) ++piece;
    segment = CutAt(segments, segment, piece->end);
    Segment& part = segment->second;
    if (watch_order && is_atomic && !overtaken && part.history.use == Use::kAtomic &&
        !order_.Precedes(accesses_[part.history.current].moment, site.moment)) {
      overtaken = sites_[part.writer];
    }
    part.value = provenance_.Reduce(part.value, piece->value, reduction, target.address);
    part.writer = number;
    return segment;
  };
  Touch(target, is_atomic ? Use::kAtomic : Use::kWrite, number, combine);
  return overtaken;
}

std::optional<ShadowMemory::Difference> ShadowMemory::Compare(DeviceRange extent, const Content& expected) {
  Allocation& allocation = AllocationAt(extent.rank, extent.address);
  const Address end = extent.address + extent.size;
  for (auto segment = Find(allocation, extent.address);; ++segment) {
    allocation.finger = segment;
    const Segment& part = segment->second;
    if (part.value != expected) {
      const Address begin = std::max(part.begin, extent.address);
      return Difference{begin, std::min(segment->first, end) - begin, part.value,
                        part.writer == 0 ? std::nullopt : std::optional(sites_[part.writer])};
    }
    if (segment->first >= end) return std::nullopt;
  }
}

}  // namespace hcclsim
