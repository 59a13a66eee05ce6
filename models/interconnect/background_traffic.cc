#include "models/interconnect/background_traffic.h"

#include <algorithm>

namespace hcclsim {
namespace {

// An endless flow is a line of finite ones, each this long at its full rate.
constexpr double kChunkSeconds = 0.125;
// Keeps ECMP from hashing a flow as it does one of the job's queue pairs.
constexpr uint64_t kFirstFlowKey = uint64_t{1} << 32U;

}  // namespace

BackgroundTraffic::BackgroundTraffic(Cabling& cabling) : cabling_(cabling) {
  const std::vector<FaultSpec>& faults = cabling.timeline.faults();
  for (size_t index = 0; index < faults.size(); ++index) {
    const FaultSpec& fault = faults[index];
    if (fault.effect != FaultEffect::kBackground || fault.FractionOf({1}) == 0) continue;
    for (const auto& [from, to] : fault.pairs) flows_.push_back({.fault = &fault, .from = from, .to = to});
    for (const CableId cable : cabling.topology.CablesOfFault(index)) {
      flows_.push_back({.fault = &fault, .link = ForwardLink(cable)});
      flows_.push_back({.fault = &fault, .link = ReverseOf(ForwardLink(cable))});
    }
  }
  for (Flow& flow : flows_) flow.hops = {cabling.AddLink({1})};
}

void BackgroundTraffic::Update() {
  resting_ = false;
  for (uint32_t index = 0; index < flows_.size(); ++index) Update(index);
}

void BackgroundTraffic::Handle(uint32_t index) {
  flows_[index].running.reset();
  Report(flows_[index]);
  Update(index);
}

void BackgroundTraffic::Update(uint32_t index) {
  Flow& flow = flows_[index];
  route_.clear();
  if (flow.fault->HoldsAt(cabling_.engine.now())) {
    if (flow.link) {
      route_.push_back({*flow.link});
    } else {
      cabling_.topology.FindRoute(flow.from, flow.to, Plane::kFabric, kFirstFlowKey + index, route_);
    }
  }
  if (flow.running) {
    if (std::ranges::equal(route_, flow.Route())) return;
    cabling_.network->Cancel(*flow.running);
    flow.running.reset();
    Report(flow);
  }
  if (route_.empty()) return;
  if (job_flows_ == 0) {
    resting_ = true;
    return;
  }
  flow.hops.resize(1);
  flow.hops.insert(flow.hops.end(), route_.begin(), route_.end());
  const Bandwidth path = sim::LoneRate(cabling_.capacities, route_);
  const Bandwidth rate = flow.fault->bandwidth.value_or(path * flow.fault->fraction);
  cabling_.network->SetCapacity(flow.hops.front().link, rate);
  flow.running = cabling_.network->Start(flow.hops, std::min(rate, path).bytes_per_second * kChunkSeconds,
                                         {this, index});
  Report(flow);
}

void BackgroundTraffic::Report(const Flow& flow) const {
  if (cabling_.observer == nullptr) return;
  const FlowEvent event{
      .kind = FlowEvent::Kind::kBackground, .hops = flow.Route(), .now = cabling_.engine.now()};
  flow.running ? cabling_.observer->OnFlowStart(event) : cabling_.observer->OnFlowStop(event);
}

}  // namespace hcclsim
