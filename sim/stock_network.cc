#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "sim/cm02_server.h"
#include "sim/network.h"

namespace hcclsim::sim {
namespace {

// SimGrid searches a list of all comms as each one ends.
constexpr size_t kMaxFlowsAtOnce = size_t{1} << 17U;
constexpr float kShareTolerance = 1e-6F;

// Keeps a CM02 server in step with the engine. The server never runs ahead: it foretells the next end, and is
// asked again when the engine gets there.
class StockNetwork final : public Network, private Handler {
 public:
  StockNetwork(Engine& engine, const std::vector<Bandwidth>& capacities)
      : engine_(engine), server_(MakeCm02Server()) {
    for (const Bandwidth capacity : capacities) links_.push_back({.capacity = capacity});
    engine_.SetInstantEnd({this, kInstantEnd});
  }

  void SetCapacity(LinkId link, Bandwidth capacity) override {
    links_[link].capacity = capacity;
    if (links_[link].flows > 0) OrderCapacity(link);
  }

  FlowId Start(std::span<const Hop> hops, double bytes, Callback done) override {
    if (free_.empty()) {
      if (flows_.size() == kMaxFlowsAtOnce) {
        throw Unsupported(
            fmt::format("the simgrid network takes at most {} transfers at once", kMaxFlowsAtOnce));
      }
      free_.push_back(static_cast<FlowId>(flows_.size()));
      flows_.emplace_back();
    }
    const FlowId flow = free_.back();
    free_.pop_back();
    flows_[flow] = {hops, bytes, done, Stage::kWaiting};
    waiting_.push_back(flow);
    return flow;
  }

  double Cancel(FlowId id) override {
    Flow& flow = flows_[id];
    double bytes_left = flow.stage == Stage::kWaiting ? flow.bytes : 0;
    if (flow.stage == Stage::kMoving) {
      orders_.Put(Cm02Order::kCancel, id);
      bytes_left = Exchange();
      if (flow.stage == Stage::kMoving) End(id);
    }
    flow.done = {};
    return bytes_left;
  }

 private:
  // Any other tag is a flow that has ended.
  static constexpr uint32_t kInstantEnd = 0xFFFFFFFF;
  static constexpr uint32_t kForetoldEnd = 0xFFFFFFFE;

  enum class Stage : uint8_t { kWaiting, kMoving, kEnded };

  struct Flow {
    std::span<const Hop> hops;
    double bytes = 0;
    Callback done;  // Empty once cancelled.
    Stage stage = Stage::kEnded;
  };

  // CM02 loads every link of a route in full, so a link that carries 1/k of each flow gets k times its
  // capacity.
  struct Link {
    Bandwidth capacity;
    Bandwidth ordered;
    float share = 1;
    uint32_t flows = 0;
  };

  void Handle(uint32_t tag) override {
    if (tag == kInstantEnd) {
      FinishInstant();
    } else if (tag == kForetoldEnd) {
      alarm_.reset();
      Exchange();
    } else {
      const Callback done = flows_[tag].done;
      free_.push_back(tag);
      if (done.handler != nullptr) done();
    }
  }

  // Flows start only now, when those that end in this instant have left their links.
  void FinishInstant() {
    for (const FlowId flow : std::exchange(waiting_, {})) {
      if (flows_[flow].done.handler == nullptr) {
        free_.push_back(flow);
      } else {
        OrderStart(flow);
      }
    }
    if (!orders_.AtEnd()) Exchange();
    // An earlier event may change the forecast, and the engine cannot take an event back.
    if (next_end_ && *next_end_ <= engine_.NextInstant() && !engine_.HasDueEvents() && alarm_ != next_end_) {
      alarm_ = next_end_;
      engine_.At(std::max(*next_end_, engine_.now()), {this, kForetoldEnd});
    }
  }

  void OrderCapacity(LinkId id) {
    Link& link = links_[id];
    const Bandwidth scaled = link.capacity * (1.0 / link.share);
    if (std::exchange(link.ordered, scaled) != scaled) orders_.Put(Cm02Order::kSetCapacity, id, scaled);
  }

  void OrderStart(FlowId id) {
    Flow& flow = flows_[id];
    for (const Hop& hop : flow.hops) {
      Link& link = links_[hop.link];
      if (link.flows++ == 0) link.share = hop.share;
      if (std::abs(hop.share - link.share) > kShareTolerance * link.share) {
        throw Unsupported(
            fmt::format("the simgrid network cannot express sprayed transfers that put different shares of "
                        "their rate ({:.3g} "
                        "and {:.3g}) on one link at once, as unequal paths make them; use routing: ecmp or "
                        "the flow network",
                        link.share, hop.share));
      }
      OrderCapacity(hop.link);
    }
    orders_.Put(Cm02Order::kStart, id, flow.bytes, flow.hops.size());
    for (const Hop& hop : flow.hops) orders_.Put(hop.link);
    flow.stage = Stage::kMoving;
  }

  void End(FlowId id) {
    for (const Hop& hop : flows_[id].hops) --links_[hop.link].flows;
    flows_[id].stage = Stage::kEnded;
    engine_.Soon({this, id});
  }

  // Returns the bytes that a cancelled flow had left.
  double Exchange() {
    Message answer =
        server_.Ask(Message(Message().Put(engine_.now()).bytes() + std::exchange(orders_, {}).bytes()));
    next_end_ = answer.Take<std::optional<Duration>>();
    const auto bytes_left = answer.Take<double>();
    while (!answer.AtEnd()) End(answer.Take<FlowId>());
    return bytes_left;
  }

  Engine& engine_;
  ChildProcess server_;
  std::vector<Link> links_;
  std::vector<Flow> flows_;
  std::vector<FlowId> free_;
  std::vector<FlowId> waiting_;
  Message orders_;
  std::optional<Duration> next_end_;
  std::optional<Duration> alarm_;  // When a kForetoldEnd is due.
};

}  // namespace

std::unique_ptr<Network> MakeStockNetwork(Engine& engine, const std::vector<Bandwidth>& capacities) {
  return std::make_unique<StockNetwork>(engine, capacities);
}

}  // namespace hcclsim::sim
