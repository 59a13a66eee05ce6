#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/interconnect/cabling.h"

namespace hcclsim {

// Other jobs' flows. Each takes its fair share like any other, up to its own rate. They rest while the job
// has nothing on the wire, so that they alone never keep a simulation going.
class BackgroundTraffic final : sim::Handler {
 public:
  // Adds a link for each flow, which caps its rate.
  explicit BackgroundTraffic(Cabling& cabling);

  void JobFlowStarts() {
    ++job_flows_;
    if (resting_) Update();
  }
  void JobFlowStops() { --job_flows_; }
  // Starts, stops and reroutes the flows as the faults now stand.
  void Update();

 private:
  struct Flow {
    const FaultSpec* fault = nullptr;
    std::optional<sim::LinkId> link;  // Without one, it runs between two NICs.
    hccl::RankId from = 0;
    hccl::RankId to = 0;
    std::vector<sim::Hop> hops;  // The cap, then the route.
    std::optional<sim::FlowId> running;

    std::span<const sim::Hop> Route() const { return std::span(hops).subspan(1); }
  };

  void Handle(uint32_t index) override;
  void Update(uint32_t index);
  void Report(const Flow& flow) const;

  Cabling& cabling_;
  std::vector<Flow> flows_;
  std::vector<sim::Hop> route_;
  uint32_t job_flows_ = 0;
  bool resting_ = false;
};

}  // namespace hcclsim
