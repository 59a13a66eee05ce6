#pragma once

#include <stdexcept>

#include "sim/event_queue.h"
#include "sim/units.h"

namespace hcclsim::sim {

// What the simulator cannot represent: a limit was passed, or a network cannot express the traffic.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// One simulation's clock and events. SimGrid's main loop drives it, through a model plug-in.
class Engine {
 public:
  Duration now() const { return queue_.now(); }
  // When the next event after this instant is due, or Never().
  Duration NextInstant() const { return queue_.HasLater() ? queue_.NextInstant() : Duration::Never(); }
  bool HasDueEvents() const { return queue_.HasDue(); }

  // Events of one instant run in the order in which they were scheduled.
  void At(Duration time, Callback callback) { queue_.Push(std::min(time, Duration::Never()), callback); }
  void After(Duration delay, Callback callback) { At(now() + delay, callback); }
  void Soon(Callback callback) { queue_.PushDue(callback); }

  // `callback` runs each time that the current instant has no event left, and may schedule more.
  void SetInstantEnd(Callback callback) { instant_end_ = callback; }

  // Runs until no event is left or Stop() is called; a later Run() goes on from there. What a handler throws
  // comes out here. Throws Unsupported when the clock would reach Never().
  void Run();
  void Stop() { stopped_ = true; }

 private:
  friend class EnginePlugin;

  void FinishInstant();
  bool CanAdvance() const { return !stopped_ && queue_.HasLater(); }
  void RunNextInstant();

  EventQueue queue_;
  Callback instant_end_;
  bool stopped_ = false;
};

}  // namespace hcclsim::sim
