#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hccl_core/types/ids.h"
#include "sim/units.h"

namespace hcclsim {

enum class FaultTarget : uint8_t { kLink, kSwitch, kNic, kServer, kDevice, kPairs, kEverything };

// Indexed by FaultTarget: the scenario keys that name one.
inline constexpr std::array<std::string_view, 6> kFaultTargetKeys = {"link",   "switch", "nic",
                                                                     "server", "device", "pairs"};

enum class FaultEffect : uint8_t { kRate, kBackground, kJitter };

// Something that disturbs a part of the cluster from `at` to `until`.
struct FaultSpec {
  Duration at;
  Duration until = Duration::Never();
  FaultTarget target = FaultTarget::kLink;
  std::string link;               // "A-B"
  std::string node;               // A switch.
  std::vector<uint32_t> numbers;  // Ranks or servers, ascending.
  std::vector<std::pair<hccl::RankId, hccl::RankId>> pairs;

  FaultEffect effect = FaultEffect::kRate;
  // Of the normal rate, where 0 takes the part down; for jitter, of the undisturbed time.
  double fraction = 0;
  // These stand instead of `fraction`.
  std::optional<Bandwidth> bandwidth;
  std::optional<Duration> delay;

  // With a period, it holds only for the first `lasts` of each.
  Duration period;
  Duration lasts;

  bool Repeats() const { return period > Duration{}; }
  double FractionOf(Bandwidth normal) const {
    return bandwidth ? bandwidth->bytes_per_second / normal.bytes_per_second : fraction;
  }
  bool TakesDown() const { return effect == FaultEffect::kRate && FractionOf({1}) == 0; }
  bool Kills() const { return target == FaultTarget::kDevice && TakesDown(); }

  bool HoldsAt(Duration time) const {
    return at <= time && time < until && (!Repeats() || (time - at).ps % period.ps < lasts.ps);
  }
  // When it next starts or stops after `time`, or Never().
  Duration NextEdge(Duration time) const {
    if (time < at) return at;
    if (time >= until) return Duration::Never();
    if (!Repeats()) return until;
    const Duration into{(time - at).ps % period.ps};
    return std::min(until, time - into + (into < lasts ? lasts : period));
  }
};

}  // namespace hcclsim
