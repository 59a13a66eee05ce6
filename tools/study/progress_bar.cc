#include "tools/study/progress_bar.h"

#include <fmt/core.h>
#include <unistd.h>

#include <iostream>
#include <string>

namespace hcclsim {
namespace {

constexpr size_t kWidth = 30;
constexpr std::chrono::milliseconds kBetweenDrawings{100};
constexpr const char* kWipeLine = "\r\033[K";

}  // namespace

ProgressBar::ProgressBar(size_t total) : total_(total), shown_(total > 0 && isatty(STDERR_FILENO) != 0) {
  if (shown_) Draw();
}

ProgressBar::~ProgressBar() {
  if (shown_) std::cerr << kWipeLine;
}

void ProgressBar::Advance() {
  ++done_;
  if (shown_ && Clock::now() - drawn_ >= kBetweenDrawings) Draw();
}

void ProgressBar::Draw() {
  drawn_ = Clock::now();
  std::string line = fmt::format("{}[{:<{}}] {}/{}", kWipeLine, std::string(kWidth * done_ / total_, '#'),
                                 kWidth, done_, total_);
  if (done_ > 0) {
    const double each = std::chrono::duration<double>(drawn_ - start_).count() / static_cast<double>(done_);
    line += fmt::format(", {:.0f} s left", each * static_cast<double>(total_ - done_));
  }
  std::cerr << line;
}

}  // namespace hcclsim
