#include "models/interconnect/fault_injector.h"

#include <algorithm>
#include <utility>

namespace hcclsim {

FaultInjector::FaultInjector(Cabling& cabling, TrackedTransfers& transfers, BackgroundTraffic& background)
    : cabling_(cabling), transfers_(transfers), background_(background) {
  const std::vector<FaultSpec>& faults = cabling.timeline.faults();
  for (uint32_t index = 0; index < faults.size(); ++index) {
    const FaultSpec& fault = faults[index];
    if (fault.effect == FaultEffect::kJitter) continue;
    if (fault.Repeats()) {
      repeating_.push_back({index});
      continue;
    }
    for (const Duration time : {fault.at, fault.until}) {
      if (time < Duration::Never()) cabling.engine.At(time, {this, index});
    }
  }
  if (!repeating_.empty()) cabling.engine.Soon({this, kTick});
}

void FaultInjector::Handle(uint32_t tag) {
  if (tag == kSettle) {
    Settle();
    return;
  }
  tag == kTick ? Tick() : Apply(tag);
  // After the other faults of this instant, and after the transfers that end in it.
  if (!std::exchange(settling_, true)) cabling_.engine.Soon({this, kSettle});
}

void FaultInjector::Tick() {
  FaultTimeline::CountEdge(ticks_);
  ticked_ = true;
  for (auto& [fault, holds] : repeating_) {
    const bool holds_now = cabling_.timeline.faults()[fault].HoldsAt(cabling_.engine.now());
    if (std::exchange(holds, holds_now) != holds_now) Apply(fault);
  }
}

void FaultInjector::Settle() {
  settling_ = false;
  if (std::exchange(routes_changed_, false)) transfers_.RerouteAll();
  background_.Update();
  if (!std::exchange(ticked_, false)) return;

  sim::Engine& engine = cabling_.engine;
  Duration next = Duration::Never();
  for (const Repeating& each : repeating_)
    next = std::min(next, cabling_.timeline.faults()[each.fault].NextEdge(engine.now()));
  // Changes that nothing can notice are skipped, or a job that hangs would flap for ever.
  if (!engine.HasDueEvents() && !transfers_.AnyUnderWay()) {
    if (engine.NextInstant() == Duration::Never()) return;
    next = std::max(next, engine.NextInstant() - Duration{1});
  }
  if (next < Duration::Never()) engine.At(next, {this, kTick});
}

void FaultInjector::Apply(uint32_t index) {
  const FaultSpec& fault = cabling_.timeline.faults()[index];
  if (fault.effect != FaultEffect::kRate) return;
  const bool had_changed = std::exchange(routes_changed_, false);
  for (const CableId cable : cabling_.topology.CablesOfFault(index)) ApplyTo(cable);
  if (routes_changed_) cabling_.connections.ForgetRoutes();
  routes_changed_ = routes_changed_ || had_changed || fault.Kills();

  if (fault.target != FaultTarget::kDevice || cabling_.memory_hops.empty()) return;
  for (const hccl::RankId rank : fault.numbers) {
    const sim::LinkId memory = cabling_.memory_hops[rank].link;
    const double level = cabling_.timeline.Level(FaultTimeline::DeviceOf(rank), cabling_.engine.now());
    if (level > 0) cabling_.network->SetCapacity(memory, cabling_.capacities[memory] * level);
  }
}

void FaultInjector::ApplyTo(CableId cable) {
  const double level = cabling_.timeline.Level(cable, cabling_.engine.now());
  for (const sim::LinkId link : {ForwardLink(cable), ReverseOf(ForwardLink(cable))}) {
    if (level > 0) cabling_.network->SetCapacity(link, cabling_.capacities[link] * level);
  }
  if (cabling_.topology.graph().IsDown(cable) == (level == 0)) return;
  cabling_.topology.SetDown(cable, level == 0);
  routes_changed_ = true;
}

}  // namespace hcclsim
