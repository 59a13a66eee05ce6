#include "sim/cm02_server.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <simgrid/kernel/resource/Model.hpp>
#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <utility>
#include <vector>

#include "sim/network.h"
#include "sim/simgrid_engine.h"

namespace hcclsim::sim {
namespace {

namespace s4u = simgrid::s4u;
namespace kernel = simgrid::kernel;

// Answers every question about a route with the links of the flow that is being started.
class GivenRouteZone final : public kernel::routing::NetZoneImpl {
 public:
  GivenRouteZone() : NetZoneImpl("flows") {}

  std::vector<kernel::resource::StandardLinkImpl*> route;

 private:
  void get_local_route(const kernel::routing::NetPoint* /*from*/, const kernel::routing::NetPoint* /*to*/,
                       kernel::routing::Route* into, double* /*latency*/) override {
    into->link_list_ = route;
  }
};

template <typename Item>
Item& Slot(std::vector<Item>& items, size_t index) {
  if (index >= items.size()) items.resize(index + 1);
  return items[index];
}

class Cm02Server {
 public:
  Cm02Server() : from_(zone_.create_host("from", {1})->seal()), to_(zone_.create_host("to", {1})->seal()) {
    s4u::Comm::on_completion_cb([this](const auto& activity) {
      const auto* flow = dynamic_cast<const s4u::Comm&>(activity).template get_data<Flow>();
      if (activity.get_state() == s4u::Activity::State::FINISHED) ended_.push_back(flow->id);
    });
  }

  Message Answer(Message& question) {
    AdvanceTo(question.Take<Duration>());
    double bytes_left = 0;
    while (!question.AtEnd()) {
      switch (question.Take<Cm02Order>()) {
        case Cm02Order::kSetCapacity:
          SetCapacity(question);
          break;
        case Cm02Order::kStart:
          Start(question);
          break;
        case Cm02Order::kCancel:
          bytes_left = Cancel(question.Take<FlowId>());
          break;
      }
    }
    const std::optional<double> next = NextEnd();
    Message answer;
    answer.Put(next ? std::optional(TimeOf(*next)) : std::nullopt, bytes_left);
    for (const FlowId flow : std::exchange(ended_, {})) answer.Put(flow);
    return answer;
  }

 private:
  struct Flow {
    FlowId id = 0;
    s4u::CommPtr comm;
  };

  Duration TimeOf(double clock) const { return Duration::FromPicoseconds((clock - origin_) * 1e12); }

  std::optional<double> NextEnd() {
    const double now = s4u::Engine::get_clock();
    const double wait = model_->next_occurring_event(now);
    return wait < 0 && model_->get_action_heap().empty() ? std::nullopt
                                                         : std::optional(now + std::max(wait, 0.0));
  }

  // One end at a time, because SimGrid's loop stops anywhere within 10 us of the time that it is given.
  void AdvanceTo(Duration time) {
    for (auto next = NextEnd(); next && TimeOf(*next) <= time; next = NextEnd()) {
      // A longer leap can round past the end, which SimGrid would then never notice.
      SimGridEngine().run_until(*next > 2 * s4u::Engine::get_clock() ? 0.75 * *next : *next);
    }
    SimGridEngine().run_until(std::max(s4u::Engine::get_clock(), origin_ + time.InSeconds()));
  }

  void SetCapacity(Message& order) {
    const auto id = order.Take<LinkId>();
    const double rate = order.Take<Bandwidth>().bytes_per_second;
    s4u::Link*& link = Slot(links_, id);
    link =
        link == nullptr ? zone_.create_link(std::to_string(id), {rate})->seal() : link->set_bandwidth(rate);
  }

  void Start(Message& order) {
    const auto id = order.Take<FlowId>();
    const auto bytes = order.Take<double>();
    zone_.route.resize(order.Take<size_t>());
    for (auto& link : zone_.route) link = links_[order.Take<LinkId>()]->get_impl();
    std::unique_ptr<Flow>& flow = Slot(flows_, id);
    flow = std::make_unique<Flow>(Flow{id, s4u::Comm::sendto_async(from_, to_, 1)});
    flow->comm->set_data(flow.get());
    kernel::resource::Action& action = model_->get_started_action_set()->back();
    action.set_remains(bytes);  // A comm's own size is a whole number.
    action.set_bound(-1);       // CM02 would hold it to the capacities of this moment, even after they rise.
  }

  double Cancel(FlowId id) {
    if (std::ranges::find(ended_, id) != ended_.end()) return 0;
    s4u::Comm& comm = *flows_[id]->comm;
    const double bytes_left = comm.get_remaining();
    comm.cancel();
    SimGridEngine().run_until(s4u::Engine::get_clock());  // Only the loop takes it off its links.
    return bytes_left;
  }

  GivenRouteZone zone_;
  kernel::resource::Model* model_ = *std::ranges::find(SimGridEngine().get_all_models(), "Network_CM02",
                                                       &kernel::resource::Model::get_name);
  double origin_ = s4u::Engine::get_clock();
  s4u::Host* from_;
  s4u::Host* to_;
  std::vector<s4u::Link*> links_;
  std::vector<std::unique_ptr<Flow>> flows_;
  std::vector<FlowId> ended_;
};

}  // namespace

ChildProcess::Server MakeCm02Server() {
  return [server = std::shared_ptr<Cm02Server>()](Message& question) mutable {
    if (!server) server = std::make_shared<Cm02Server>();
    return server->Answer(question);
  };
}

}  // namespace hcclsim::sim
