#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/engine.h"
#include "sim/units.h"

namespace hcclsim::sim {

// One direction of a cable, or any other capacity that flows share.
using LinkId = uint32_t;
using FlowId = uint32_t;

struct Hop {
  LinkId link = 0;
  // The part of the flow's rate that this link carries; below 1 where the flow is split over several paths.
  float share = 1;

  bool operator==(const Hop&) const = default;
};

// The rate of a flow that has its hops to itself.
inline Bandwidth LoneRate(const std::vector<Bandwidth>& capacities, std::span<const Hop> hops) {
  Bandwidth rate = Bandwidth::Unlimited();
  for (const Hop& hop : hops) rate = std::min(rate, capacities[hop.link] * (1.0 / hop.share));
  return rate;
}

// Moves flows at their max-min fair rates. It has no latency: callers wait that out before they start a flow.
class Network {
 public:
  virtual ~Network() = default;

  // `capacity` is positive and finite.
  virtual void SetCapacity(LinkId link, Bandwidth capacity) = 0;
  // `hops` is not empty, names no link twice and outlives the flow. `done` runs when the last byte has moved.
  virtual FlowId Start(std::span<const Hop> hops, double bytes, Callback done) = 0;
  // Ends a flow whose `done` has not run, and returns the bytes that it had left.
  virtual double Cancel(FlowId flow) = 0;
};

// Both take one capacity per link, and become the engine's instant-end callback.

// The incremental max-min solver.
std::unique_ptr<Network> MakeFlowNetwork(Engine& engine, const std::vector<Bandwidth>& capacities);
// SimGrid's stock CM02 model, in a child process. Throws Unsupported for traffic that it cannot express.
std::unique_ptr<Network> MakeStockNetwork(Engine& engine, const std::vector<Bandwidth>& capacities);

}  // namespace hcclsim::sim
