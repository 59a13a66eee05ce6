#pragma once

#include <chrono>
#include <cstddef>

namespace hcclsim {

// A line on stderr, if that is a terminal. It is wiped at the end.
class ProgressBar {
 public:
  explicit ProgressBar(size_t total);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void Advance();

 private:
  using Clock = std::chrono::steady_clock;

  void Draw();

  size_t total_;
  size_t done_ = 0;
  bool shown_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_;
};

}  // namespace hcclsim
