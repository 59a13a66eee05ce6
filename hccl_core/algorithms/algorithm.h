#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "hccl_core/algorithms/schedule.h"

namespace hccl {

// How the algorithm serves an all-to-all.
enum class PairOrder : uint8_t {
  kNone,
  kTogether,        // As many peers at once as the chip allows.
  kTogetherStaged,  // The same, but through the staging buffers of both ends.
  kOneByOne,        // Step k sends to the member k ahead.
  kPipelined,       // Inside modules and across them at once.
};

// What a team must be told of the cluster.
enum class Grouping : uint8_t {
  kNone,
  kEqual,    // Groups of one size, each inside a module.
  kNatural,  // The superpods, or the modules if there is one superpod.
};

// An all-reduce by AHC cuts its vector into lcm(group sizes) x groups slices, and refuses more than these.
inline constexpr int64_t kMostAhcSlices = 1 << 20;

// The room that Action::kCollect needs for each member.
enum class CollectRoom : uint8_t { kNone, kSlice, kVector };

inline constexpr int kMostStrands = 8;

// A family of schedules. What it leaves out is derived from the rest where that is possible: see passes.h.
struct Algorithm {
  std::string_view name;
  std::vector<std::string_view> aliases;

  Schedule reduce_scatter;
  Schedule all_gather;
  Schedule all_reduce;
  Schedule scatter;
  Schedule broadcast;
  PairOrder all_to_all = PairOrder::kNone;

  // The number of slices when Team::any_layout holds; otherwise, and by default, there is one per member.
  int (*slices)(const Team& team) = nullptr;

  // Copies of the schedule that run side by side on their own streams and links, each on a part of every
  // slice.
  int strands = 1;
  // The member, and its slice, that stands at `position` in this strand's schedule.
  int (*member_at)(const Team& team, int position) = nullptr;
  bool second_strand_uses_nic = false;

  int only_size = 0;  // The one team size that it works for, or 0.
  Grouping grouping = Grouping::kNone;
  CollectRoom collect_room = CollectRoom::kNone;

  // Every move is of one slice, and all_gather delivers each slice once. Copies between the user's buffers
  // and the staging buffer can then run beside the steps, or fall away for leaf moves.
  bool overlaps_staging = false;
  // All the same, the first strand copies its whole part of the input before it starts.
  bool first_strand_loads_at_once = false;
  // Of every so many adjacent slices, a member then holds only one in its staging buffer.
  int (*slices_per_staged)(const Team& team) = nullptr;

  // A Catalog clears this, and the schedules are then checked before they run.
  bool built_in = true;
};

}  // namespace hccl
