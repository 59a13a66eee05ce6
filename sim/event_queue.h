#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "sim/units.h"

namespace hcclsim::sim {

// Something that events are delivered to. `tag` tells apart the things that one handler looks after.
class Handler {
 public:
  virtual void Handle(uint32_t tag) = 0;

 protected:
  ~Handler() = default;
};

struct Callback {
  Handler* handler = nullptr;
  uint32_t tag = 0;

  void operator()() const { handler->Handle(tag); }
};

// Events by time, first in first out within an instant. It is a radix heap: an event waits in the bucket of
// the highest bit in which its time differs from now, so a thousand events of one instant move as one.
class EventQueue {
 public:
  EventQueue() { earliest_.fill(Duration::Never()); }

  Duration now() const { return now_; }
  bool HasDue() const { return next_due_ < due_.size(); }
  bool HasLater() const { return occupied_ != 0; }
  // Requires HasLater().
  Duration NextInstant() const { return earliest_[static_cast<size_t>(std::countr_zero(occupied_))]; }

  void PushDue(Callback callback) { due_.emplace_back() = callback; }

  // `time` must not be in the past.
  void Push(Duration time, Callback callback) {
    const auto difference = static_cast<uint64_t>(time.ps ^ now_.ps);
    if (difference == 0) {
      PushDue(callback);
      return;
    }
    const auto bucket = static_cast<size_t>(63 - std::countl_zero(difference));
    later_[bucket].emplace_back() = {time, callback};
    earliest_[bucket] = std::min(earliest_[bucket], time);
    occupied_ |= uint64_t{1} << bucket;
  }

  Callback PopDue() { return due_[next_due_++]; }

  // Moves to the next instant. Requires HasLater() and nothing due.
  void Advance() {
    const auto bucket = static_cast<size_t>(std::countr_zero(occupied_));
    now_ = earliest_[bucket];
    earliest_[bucket] = Duration::Never();
    occupied_ &= occupied_ - 1;
    due_.clear();
    next_due_ = 0;
    for (const Event& event : later_[bucket]) Push(event.time, event.callback);
    later_[bucket].clear();
  }

 private:
  struct Event {
    Duration time;
    Callback callback;
  };

  Duration now_;
  std::vector<Callback> due_;
  size_t next_due_ = 0;
  uint64_t occupied_ = 0;
  std::array<Duration, 64> earliest_;
  std::array<std::vector<Event>, 64> later_;
};

}  // namespace hcclsim::sim
