#pragma once

#include <compare>
#include <cstdint>
#include <limits>

namespace hcclsim {

// A span of simulated time, or an instant counted from the start, in whole picoseconds.
struct Duration {
  int64_t ps = 0;

  static constexpr Duration Nanoseconds(int64_t count) { return {count * 1'000}; }
  static constexpr Duration Microseconds(int64_t count) { return {count * 1'000'000}; }
  static constexpr Duration Seconds(int64_t count) { return {count * 1'000'000'000'000}; }
  // Half the range (53 days), so that adding two valid durations cannot overflow.
  static constexpr Duration Never() { return {std::numeric_limits<int64_t>::max() / 2}; }
  // Rounds to the nearest picosecond, and saturates at Never().
  static constexpr Duration FromPicoseconds(double count) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): counts are not negative, and llround is a slow call.
    return count < static_cast<double>(Never().ps) ? Duration{static_cast<int64_t>(count + 0.5)} : Never();
  }

  constexpr double InMicroseconds() const { return static_cast<double>(ps) / 1e6; }
  constexpr double InSeconds() const { return static_cast<double>(ps) / 1e12; }

  constexpr auto operator<=>(const Duration&) const = default;
  constexpr Duration operator+(Duration other) const { return {ps + other.ps}; }
  constexpr Duration operator-(Duration other) const { return {ps - other.ps}; }
  constexpr Duration operator*(int64_t factor) const { return {ps * factor}; }
  constexpr Duration& operator+=(Duration other) { return *this = *this + other; }
};

// A data rate in one direction.
struct Bandwidth {
  double bytes_per_second = 0;

  static constexpr Bandwidth GigabytesPerSecond(double count) { return {count * 1e9}; }
  static constexpr Bandwidth Unlimited() { return {std::numeric_limits<double>::infinity()}; }

  constexpr Duration TimeFor(double bytes) const {
    return Duration::FromPicoseconds(bytes * 1e12 / bytes_per_second);
  }

  constexpr auto operator<=>(const Bandwidth&) const = default;
  constexpr Bandwidth operator*(double factor) const { return {bytes_per_second * factor}; }
};

}  // namespace hcclsim
