#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hccl_core/types/ids.h"
#include "models/outcome.h"
#include "sim/units.h"

namespace hcclsim {

// What a stretch of the critical path is spent on.
enum class Share : uint8_t {
  kLaunch,
  kLatency,
  kTransfer,
  kContention,
  kReduction,
  kFault,
  kWaiting,  // On a late rank.
  kCompute,
};

// Indexed by Share.
inline constexpr std::array<std::string_view, 8> kShareNames = {
    "launch", "latency", "transfer", "contention", "reduction", "fault", "waiting", "compute"};

enum class CulpritKind : uint8_t { kServer, kLink, kSwitch, kDevice, kJitter, kLateRank, kCollision };

// Indexed by CulpritKind.
inline constexpr std::array<std::string_view, 7> kCulpritKindNames = {
    "server", "link", "switch", "device", "jitter", "late_rank", "collision"};

// Something that holds the critical path up.
struct Culprit {
  CulpritKind kind = CulpritKind::kLink;
  std::string name;  // "server 2", "leaf0-spine1", "rank 3"
  std::string text;  // "the NICs of server 2 at 56%"
  Duration cost;     // Of the critical path.
};

// The time of the job or of one op, taken apart along its critical path.
struct TimeSplit {
  Duration time;
  std::array<Duration, kShareNames.size()> shares;  // By Share. They sum to `time`.
  std::vector<Culprit> culprits;                    // The costliest few, in order.
  std::optional<Duration> bound;                    // No algorithm moves the bytes in less.

  Duration& operator[](Share share) { return shares[static_cast<size_t>(share)]; }
  Duration operator[](Share share) const { return shares[static_cast<size_t>(share)]; }
};

// A stretch of the job's critical path. A long path has its neighbouring stretches merged; `rank` and `share`
// are then those of the longest, and the largest share.
struct PathStretch {
  Duration start;
  Duration end;
  Label step = 0;
  hccl::RankId rank = 0;
  Share share = Share::kTransfer;
};

// What one direction of one cable carried for the job.
struct LinkLoad {
  double bytes = 0;
  double utilisation = 0;  // Of what it could have carried in the job's time, faults included.
};

// The transfers of one pair of ranks that a link held back.
struct CollidingFlow {
  hccl::RankId from = 0;
  hccl::RankId to = 0;
  Duration delay;
};

struct BusyLink {
  std::string name;  // As a fault names the cable.
  std::string from;  // The node that sends; empty for a platform file's link.
  LinkLoad load;
  uint32_t cables = 1;                   // Under spray, the equal cables that each carry this load.
  uint32_t most_flows = 0;               // At once.
  std::vector<CollidingFlow> colliding;  // The first few.
};

// Why a job took the time that it did.
struct Why {
  TimeSplit job;
  std::vector<TimeSplit> ops;     // One for each step.
  std::vector<PathStretch> path;  // In order and without gaps, from 0 to the job's time.
  std::vector<BusyLink> busiest;  // The first few, by utilisation.
  // By sim::LinkId of the cluster's Topology: cable c is 2c from `a` to `b`, and 2c + 1 back.
  std::vector<LinkLoad> links;
};

}  // namespace hcclsim
