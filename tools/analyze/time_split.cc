#include "tools/analyze/time_split.h"

#include <algorithm>
#include <array>

namespace hcclsim {
namespace {

constexpr size_t kMostStretches = 2000;

void Add(PathSums& sums, Share share, uint32_t subject, Duration time) {
  if (time <= Duration{}) return;
  sums.split[share] += time;
  if (share == Share::kContention || share == Share::kFault || share == Share::kWaiting)
    sums.costs[{share, subject}] += time;
}

// A rank that a fault or a collision has made late is no culprit. They are looked for back to the start of
// the step that it was in when the wait began.
void ExplainWait(const Legs& legs, LegId late_start, Duration since, PathSums& sums) {
  Duration left = legs[late_start].end - since;
  sums.split[Share::kWaiting] += left;
  for (const Share share : {Share::kFault, Share::kContention}) {
    for (LegId id = late_start; left > Duration{}; id = legs[id].before) {
      const Leg& leg = legs[id];
      if (leg.share == Leg::kStepStart && leg.end <= since) break;
      if (leg.share != share) continue;
      const Duration cost = std::min(left, leg.end - legs.StartOfShare(leg));
      sums.costs[{share, leg.subject}] += cost;
      left = left - cost;
    }
  }
  if (left > Duration{}) sums.costs[{Share::kWaiting, legs[late_start].rank}] += left;
}

// Each merged stretch but the last is at least `least` long.
std::vector<PathStretch> Merged(const std::vector<PathStretch>& stretches, Duration least) {
  std::vector<PathStretch> merged;
  std::array<Duration, kShareNames.size()> shares;
  Duration longest;
  for (const PathStretch& stretch : stretches) {
    if (merged.empty() || merged.back().end - merged.back().start >= least) {
      merged.push_back(stretch);
      shares = {};
      longest = {};
    }
    PathStretch& open = merged.back();
    const Duration time = stretch.end - stretch.start;
    if (time > longest) open = {open.start, open.end, stretch.step, stretch.rank};
    longest = std::max(longest, time);
    shares[static_cast<size_t>(stretch.share)] += time;
    open.share = static_cast<Share>(std::ranges::max_element(shares) - shares.begin());
    open.end = stretch.end;
  }
  return merged;
}

}  // namespace

PathSums SumStep(const Legs& legs, LegId last, const Span& span) {
  PathSums sums{.split = {.time = span.end - span.start}};
  for (LegId id = last; legs[id].end > span.start; id = legs[id].before) {
    const Leg& leg = legs[id];
    if (leg.share == Leg::kStepStart) {
      ExplainWait(legs, id, span.start, sums);
      break;
    }
    Add(sums, Share::kLatency, 0, leg.latency_end - std::max(span.start, legs[leg.before].end));
    Add(sums, leg.share, leg.subject, leg.end - std::max(span.start, legs.StartOfShare(leg)));
  }
  return sums;
}

PathSums SumJob(const Legs& legs, LegId last, const std::vector<Step>& steps, const std::vector<Span>& spans,
                std::vector<PathStretch>& path) {
  PathSums sums{.split = {.time = legs[last].end}};
  // Since when some rank has been in the next collective on the path.
  Duration others_wait = Duration::Never();
  size_t labelled = 0;
  const auto add = [&](const Leg& leg, Duration start, Duration end, Share share) {
    Add(sums, share, share == Share::kWaiting ? leg.rank : leg.subject, end - start);
    if (start < end) path.push_back({start, end, 0, leg.rank, share});
  };
  for (LegId id = last; id != Legs::kRoot; id = legs[id].before) {
    const Leg& leg = legs[id];
    const Duration start = legs.StartOfShare(leg);
    if (leg.share == Leg::kStepStart) {
      for (; labelled < path.size(); ++labelled) path[labelled].step = leg.subject;
      if (!steps[leg.subject].calls.empty()) others_wait = spans[leg.subject].start;
      continue;
    }
    const Duration wait_start =
        leg.share == Share::kCompute ? std::clamp(others_wait, start, leg.end) : leg.end;
    add(leg, wait_start, leg.end, Share::kWaiting);
    add(leg, start, wait_start, leg.share);
    add(leg, legs[leg.before].end, start, Share::kLatency);
  }
  std::ranges::reverse(path);
  if (path.size() > kMostStretches)
    path = Merged(path, Duration{(sums.split.time.ps / static_cast<int64_t>(kMostStretches - 1)) + 1});
  return sums;
}

}  // namespace hcclsim
