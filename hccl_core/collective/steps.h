#pragma once

#include <coroutine>
#include <exception>
#include <utility>

namespace hccl {

// Yielded after a step's instructions have been emitted.
struct StepDone {};

// A coroutine that emits a call's instructions a step at a time, so that only what is about to run is in
// memory. It may yield another Steps, which runs to its end in its place.
class Steps {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct promise_type {
    Handle parent;
    Handle child;
    std::exception_ptr failure;

    ~promise_type() {
      if (child) child.destroy();
    }
    // NOLINTBEGIN(readability-convert-member-functions-to-static): the compiler calls these on the object.
    Steps get_return_object() { return Steps(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(StepDone /*done*/) { return {}; }
    std::suspend_always yield_value(Steps&& inner) {
      child = std::exchange(inner.root_, {});
      child.promise().parent = Handle::from_promise(*this);
      return {};
    }
    void return_void() {}
    // NOLINTEND(readability-convert-member-functions-to-static)
    void unhandled_exception() { failure = std::current_exception(); }
  };

  Steps() = default;
  Steps(Steps&& other) noexcept : root_(std::exchange(other.root_, {})), running_(other.running_) {}
  Steps& operator=(Steps&& other) noexcept {
    std::swap(root_, other.root_);
    std::swap(running_, other.running_);
    return *this;
  }
  ~Steps() {
    if (root_) root_.destroy();
  }

  // Whether Next() may emit more.
  explicit operator bool() const { return static_cast<bool>(root_); }

  // Emits the next step, or what follows the last one. Requires that more may come.
  void Next() {
    while (true) {
      running_.resume();
      promise_type& promise = running_.promise();
      if (promise.child) {
        running_ = promise.child;
        continue;
      }
      if (!running_.done()) return;
      const std::exception_ptr failure = promise.failure;
      running_ = promise.parent;
      if (running_ && !failure) {
        std::exchange(running_.promise().child, {}).destroy();
        continue;
      }
      std::exchange(root_, {}).destroy();
      if (failure) std::rethrow_exception(failure);
      return;
    }
  }

 private:
  explicit Steps(Handle root) : root_(root), running_(root) {}

  Handle root_;
  Handle running_;
};

}  // namespace hccl
