#include "sim/engine.h"

#include <exception>
#include <memory>
#include <mutex>
#include <simgrid/kernel/resource/Model.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <utility>

#include "sim/simgrid_engine.h"

namespace hcclsim::sim {

// The SimGrid model through which SimGrid's main loop steps an Engine. The Engine's integer clock is the
// authority. SimGrid's own, a double that all simulations of the process would share, stays at zero.
class EnginePlugin final : public simgrid::kernel::resource::Model {
 public:
  EnginePlugin() : Model("hcclsim") {}

  static void Drive(Engine& engine) {
    const std::scoped_lock lock(SimGridMutex());
    static const std::shared_ptr<EnginePlugin> kPlugin = [] {
      auto plugin = std::make_shared<EnginePlugin>();
      SimGridEngine().add_model(plugin);
      return plugin;
    }();
    kPlugin->engine_ = &engine;
    SimGridEngine().run();
    kPlugin->engine_ = nullptr;
    if (kPlugin->failure_) std::rethrow_exception(std::exchange(kPlugin->failure_, nullptr));
  }

  double next_occurring_event(double /*now*/) override { return Running() ? 0.0 : -1.0; }

  void update_actions_state(double /*now*/, double /*delta*/) override {
    try {
      for (int instant = 0; instant < kInstantsPerStep && Running(); ++instant) engine_->RunNextInstant();
    } catch (...) {
      failure_ = std::current_exception();  // SimGrid's loop is not safe to unwind.
    }
  }

 private:
  // A SimGrid step costs more than a sparse instant does, and no other model has events to interleave.
  static constexpr int kInstantsPerStep = 64;

  bool Running() const { return engine_ != nullptr && !failure_ && engine_->CanAdvance(); }

  Engine* engine_ = nullptr;
  std::exception_ptr failure_;
};

void Engine::Run() {
  stopped_ = false;
  FinishInstant();
  EnginePlugin::Drive(*this);
}

void Engine::FinishInstant() {
  do {
    while (queue_.HasDue()) queue_.PopDue()();
    if (instant_end_.handler != nullptr) instant_end_();
  } while (queue_.HasDue());
}

void Engine::RunNextInstant() {
  if (queue_.NextInstant() >= Duration::Never()) {
    throw Unsupported("the simulated time passes the limit of 53 days");
  }
  queue_.Advance();
  FinishInstant();
}

}  // namespace hcclsim::sim
