#include "tools/scenario/fault_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "tools/scenario/quantity.h"
#include "tools/scenario/rank_set.h"

namespace hcclsim {
namespace {

using enum FaultTarget;

constexpr Duration kShortestPeriod = Duration::Microseconds(1);

enum class EffectKey : uint8_t { kBandwidth, kSpeed, kDown, kBackground, kJitter };
constexpr std::array<std::string_view, 5> kEffectKeys = {"bandwidth", "speed", "down", "background",
                                                         "jitter"};

// The one of `keys` that the fault has, if any.
std::optional<size_t> OneOf(const Field& field, Words keys) {
  std::optional<size_t> found;
  for (size_t index = 0; index < keys.size(); ++index) {
    const Field value = field[keys[index]];
    if (!value || (keys[index] == "down" && !value.Bool())) continue;
    if (found) value.Fail(fmt::format("does not go with `{}`; make it a fault of its own", keys[*found]));
    found = index;
  }
  return found;
}

void ReadPairs(const Field& field, hccl::RankId ranks, FaultSpec& fault) {
  for (const Field& pair : field.Items()) {
    if (!pair.IsList() || pair.Items().size() != 2) pair.Fail("expected [from, to], as in pairs: [[0, 9]]");
    const hccl::RankId from = pair.Items()[0].Count(0, ranks - 1);
    const hccl::RankId to = pair.Items()[1].Count(0, ranks - 1);
    if (from == to) pair.Fail("expected two different ranks");
    fault.pairs.emplace_back(from, to);
  }
  if (fault.pairs.empty()) field.Fail("expected at least one pair, as in [[0, 9]]");
}

void ReadTarget(const Field& field, const ClusterSpec& cluster, FaultSpec& fault) {
  const std::optional<size_t> key = OneOf(field, kFaultTargetKeys);
  fault.target = key ? static_cast<FaultTarget>(*key) : kEverything;
  if (!key) return;
  const Field target = field[kFaultTargetKeys[*key]];
  const auto ranks = static_cast<hccl::RankId>(cluster.ranks.size());
  if (fault.target == kLink) {
    fault.link = target.Text();
  } else if (fault.target == kSwitch) {
    fault.node = Trim(target.Text());
  } else if (fault.target == kPairs) {
    ReadPairs(target, ranks, fault);
  } else if (fault.target == kServer) {
    const uint32_t servers = std::ranges::max(cluster.ranks, {}, &Placement::server).server + 1;
    fault.numbers = ReadRankSet(target, servers, "server");
  } else {
    fault.numbers = ReadRankSet(target, ranks);
  }
  std::ranges::sort(fault.numbers);
}

void ReadRate(const Field& field, bool takes_rates, FaultSpec& fault) {
  if (field.IsPercentage() || !takes_rates) {
    fault.fraction = field.Percentage();
    if (fault.fraction > 1) field.Fail("expected at most 100%");
  } else if (const Bandwidth rate = field.Read(ParseRate); rate != Bandwidth{}) {
    fault.bandwidth = rate;
  }
}

// What may be done to the target, and how to say so.
std::pair<std::vector<EffectKey>, std::string_view> EffectsOn(FaultTarget target) {
  using enum EffectKey;
  if (target == kDevice)
    return {{kSpeed, kDown, kJitter}, "a device takes `speed: 50%`, `down: true` or `jitter`"};
  if (target == kPairs) return {{kBackground}, "pairs take `background`, with a rate such as 100Gbps"};
  if (target == kEverything) return {{kJitter}, "expected a link, switch, nic, server, device or pairs"};
  return {{kBandwidth, kDown, kBackground, kJitter},
          "expected either `down: true` or a bandwidth, such as 50% or 100Gbps; or `background` or `jitter`"};
}

void ReadEffect(const Field& field, FaultSpec& fault) {
  const std::optional<size_t> key = OneOf(field, kEffectKeys);
  const auto [allowed, advice] = EffectsOn(fault.target);
  if (!key || std::ranges::count(allowed, static_cast<EffectKey>(*key)) == 0) field.Fail(advice);
  const Field value = field[kEffectKeys[*key]];
  switch (static_cast<EffectKey>(*key)) {
    case EffectKey::kDown:
      break;
    case EffectKey::kBandwidth:
    case EffectKey::kSpeed:
      ReadRate(value, fault.target != kDevice, fault);
      break;
    case EffectKey::kBackground:
      fault.effect = FaultEffect::kBackground;
      ReadRate(value, true, fault);
      break;
    case EffectKey::kJitter:
      fault.effect = FaultEffect::kJitter;
      if (value.IsPercentage()) {
        fault.fraction = value.Percentage();
      } else {
        fault.delay = value.Time();
      }
  }
}

void ReadTimes(const Field& field, FaultSpec& fault) {
  const Field until = field["until"];
  const Field every = field["every"];
  const Field lasts = field["for"];
  if (const Field at = field["at"]) fault.at = at.Time();
  if (until) fault.until = until.Time();
  if (fault.until <= fault.at) until.Fail("expected a time after `at`");
  if (fault.Kills() && (until || every || lasts))
    field.Fail("a dead device stays dead; for an outage that ends, take its `nic` down");
  if (lasts && lasts.Time() == Duration{}) lasts.Fail("expected a time above zero");
  if (every) {
    if (!lasts) every.Fail("expected `for` too: how long the fault holds each time");
    fault.period = every.Time();
    fault.lasts = lasts.Time();
    if (fault.period < kShortestPeriod) every.Fail("expected at least 1us");
    if (fault.lasts >= fault.period) lasts.Fail("expected a time shorter than `every`");
  } else if (lasts) {
    if (until) lasts.Fail("goes with `every`, or stands instead of `until`");
    fault.until = std::min(fault.at + lasts.Time(), Duration::Never());
  }
}

}  // namespace

FaultSpec ReadFault(const Field& field, const ClusterSpec& cluster) {
  std::vector<std::string_view> keys = {"at", "until", "every", "for"};
  keys.insert(keys.end(), kFaultTargetKeys.begin(), kFaultTargetKeys.end());
  keys.insert(keys.end(), kEffectKeys.begin(), kEffectKeys.end());
  field.AllowKeys(keys);
  FaultSpec fault;
  ReadTarget(field, cluster, fault);
  ReadEffect(field, fault);
  ReadTimes(field, fault);
  return fault;
}

}  // namespace hcclsim
