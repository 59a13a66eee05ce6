#include "tools/analyze/link_use.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace hcclsim {
namespace {

constexpr size_t kListedFlows = 8;
// Shares are single-precision, so a link that one flow has to itself may seem this much fuller.
constexpr double kAlone = 1 + 1e-5;

}  // namespace

// Flows that only pass each other within one instant never count as being on the link at once.
inline void LinkUse::Link::CatchUp(Duration now) {
  if (now == since) return;
  load_time += load * static_cast<double>((now - since).ps);
  most_flows = std::max(most_flows, flows);
  since = now;
}

void LinkUse::OnFlowStart(const FlowEvent& event) {
  for (const sim::Hop& hop : event.hops) {
    Link& link = links_[hop.link];
    link.CatchUp(event.now);
    link.load += hop.share;
    ++link.flows;
  }
  if (event.kind == FlowEvent::Kind::kBackground) return;
  if (event.transfer >= transfers_.size()) transfers_.resize(size_t{event.transfer} + 1);
  Transfer& transfer = transfers_[event.transfer];
  if (!transfer.under_way) {
    transfer.under_way = true;
    transfer.since = event.sent;
    transfer.delays = {.sent = event.sent};
  }
  if (event.now > transfer.since) {
    transfer.delays.held.Add(
        event.now - transfer.since,
        event.cut_by ? blames_.Of(*event.cut_by, transfer.since, event.now) : Blames::kJitter);
  }
  transfer.since = event.now;
  transfer.load_times.resize(event.hops.size());
  for (size_t hop = 0; hop < event.hops.size(); ++hop)
    transfer.load_times[hop] = links_[event.hops[hop].link].load_time;
}

void LinkUse::OnFlowStop(const FlowEvent& event) {
  for (const sim::Hop& hop : event.hops) {
    Link& link = links_[hop.link];
    link.CatchUp(event.now);
    link.load = --link.flows == 0 ? 0 : link.load - hop.share;
    link.bytes += event.bytes_moved * hop.share;
  }
  if (event.kind == FlowEvent::Kind::kBackground) return;
  Transfer& transfer = transfers_[event.transfer];
  if (event.now > transfer.since) Explain(event, transfer);
  transfer.since = event.now;
  transfer.under_way = !event.arrived;
  if (!event.arrived || event.kind != FlowEvent::Kind::kAwaited) return;
  arrived_ = event.transfer;
  arrived_over_ = event.connection;
  arrived_at_ = event.now;
}

// The bottleneck is the hop with the most load for its capacity, among those that were shared or slowed.
void LinkUse::Explain(const FlowEvent& event, Transfer& transfer) {
  const Duration time = event.now - transfer.since;
  struct {
    double crowding = 0;
    sim::LinkId link = 0;
    Duration lost;
    bool shared = false;
  } worst;
  for (size_t index = 0; index < event.hops.size(); ++index) {
    const sim::Hop& hop = event.hops[index];
    const double load_time = links_[hop.link].load_time - transfer.load_times[index];
    const bool shared = load_time > hop.share * static_cast<double>(time.ps) * kAlone;
    const Duration worth = timeline_.WorkDone(CableOf(hop.link), transfer.since, event.now);
    if (!shared && worth >= time) continue;
    const double crowding =
        load_time / (capacities_[hop.link].bytes_per_second * static_cast<double>(worth.ps + 1));
    if (crowding > worst.crowding * kAlone) worst = {crowding, hop.link, time - worth, shared};
  }
  if (worst.crowding == 0) return;
  const Duration excess = time - sim::LoneRate(capacities_, event.hops).TimeFor(event.bytes_moved);
  // Rounding alone makes a picosecond.
  if (excess <= Duration{1}) return;
  const Duration slowed = worst.shared ? std::clamp(worst.lost, {}, excess) : excess;
  if (slowed > Duration{})
    transfer.delays.slowed.Add(slowed, blames_.Of(CableOf(worst.link), transfer.since, event.now));
  if (slowed == excess) return;
  transfer.delays.contention.Add(excess - slowed, worst.link);
  if (event.kind == FlowEvent::Kind::kAwaited)
    NoteCollision(worst.link, {event.from, event.to, excess - slowed});
}

void LinkUse::NoteCollision(sim::LinkId link, const CollidingFlow& flow) {
  std::vector<CollidingFlow>& flows = colliding_[link];
  const auto same = std::ranges::find_if(
      flows, [&](const CollidingFlow& each) { return each.from == flow.from && each.to == flow.to; });
  if (same != flows.end()) {
    same->delay = std::min(same->delay + flow.delay, Duration::Never());
  } else if (flows.size() < kListedFlows) {
    flows.push_back(flow);
  }
}

uint32_t LinkUse::CablesOf(sim::LinkId stand_in) const {
  const Bandwidth one = topology_.graph().cables()[CableOf(stand_in)].spec.bandwidth;
  return one == capacities_[stand_in] ? 1
                                      : static_cast<uint32_t>(std::lround(
                                            capacities_[stand_in].bytes_per_second / one.bytes_per_second));
}

std::vector<LinkLoad> LinkUse::Loads(Duration time) const {
  std::vector<LinkLoad> loads(links_.size());
  for (sim::LinkId link = 0; link < loads.size(); ++link) {
    const sim::LinkId stand_in = topology_.StandInFor(link);
    const double bytes = links_[stand_in].bytes;
    if (bytes == 0) continue;
    const double possible =
        capacities_[stand_in].bytes_per_second * timeline_.WorkDone(CableOf(stand_in), {}, time).InSeconds();
    loads[link] = {bytes / CablesOf(stand_in), bytes < possible ? bytes / possible : 1};
  }
  return loads;
}

std::vector<sim::LinkId> LinkUse::Busiest(const std::vector<LinkLoad>& loads, size_t count) const {
  std::vector<sim::LinkId> used;
  for (sim::LinkId link = 0; link < links_.size(); ++link) {
    if (links_[link].bytes > 0) used.push_back(link);
  }
  count = std::min(count, used.size());
  std::ranges::partial_sort(used, used.begin() + static_cast<ptrdiff_t>(count), {}, [&](sim::LinkId link) {
    return std::tuple(-static_cast<float>(loads[link].utilisation), ~links_[link].most_flows, link);
  });
  used.resize(count);
  return used;
}

BusyLink LinkUse::Describe(sim::LinkId link, LinkLoad load) const {
  const Cable& cable = topology_.graph().cables()[CableOf(link)];
  const NodeId sender = link == ForwardLink(CableOf(link)) ? cable.a : cable.b;
  BusyLink busy{.name = topology_.CableName(CableOf(link)),
                .from = sender == kNoNode ? "" : topology_.graph().NodeName(sender),
                .load = load,
                .cables = CablesOf(link),
                .most_flows = links_[link].most_flows};
  if (const auto found = colliding_.find(link); found != colliding_.end()) busy.colliding = found->second;
  std::ranges::sort(busy.colliding, {},
                    [](const CollidingFlow& flow) { return std::tuple(flow.from, flow.to); });
  return busy;
}

}  // namespace hcclsim
