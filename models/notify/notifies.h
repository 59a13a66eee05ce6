#pragma once

#include <cstdint>
#include <vector>

#include "hccl_core/platform/task.h"
#include "sim/engine.h"

namespace hcclsim {

// Every device's notify registers, and the streams that wait on them.
class Notifies {
 public:
  using WaiterId = uint32_t;

  explicit Notifies(sim::Engine& engine) : engine_(engine) {}

  hccl::NotifyId Create(uint32_t count) {
    const auto first = static_cast<hccl::NotifyId>(registers_.size());
    registers_.resize(registers_.size() + count);
    return first;
  }

  WaiterId AddWaiter(sim::Callback wake) {
    waiters_.push_back({wake.handler, wake.tag});
    return static_cast<WaiterId>(waiters_.size() - 1);
  }

  // Carries out a task that records or stores, and wakes all that wait on its notify to look again.
  void Record(const hccl::Task& task) {
    Register& notify = registers_[task.notify()];
    notify.word = task.kind == hccl::TaskKind::kStore ? task.bits() : notify.word | task.bits();
    for (; notify.first_waiter != kNobody; notify.first_waiter = waiters_[notify.first_waiter].next) {
      engine_.Soon({waiters_[notify.first_waiter].handler, waiters_[notify.first_waiter].tag});
    }
  }

  // Carries out a wait if its notify is set. If not, `waiter` is woken by the next record.
  bool Wait(const hccl::Task& task, WaiterId waiter) {
    Register& notify = registers_[task.notify()];
    const uint32_t seen = task.kind == hccl::TaskKind::kWait ? notify.word & task.bits() : notify.word;
    if (seen == task.bits()) {
      notify.word &= ~seen;
      return true;
    }
    waiters_[waiter].next = notify.first_waiter;
    notify.first_waiter = waiter;
    return false;
  }

 private:
  static constexpr WaiterId kNobody = 0xFFFFFFFF;

  struct Register {
    uint32_t word = 0;
    WaiterId first_waiter = kNobody;
  };
  struct Waiter {
    sim::Handler* handler = nullptr;
    uint32_t tag = 0;
    WaiterId next = kNobody;
  };

  sim::Engine& engine_;
  std::vector<Register> registers_;
  std::vector<Waiter> waiters_;
};

}  // namespace hcclsim
