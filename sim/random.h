#pragma once

#include <cstdint>

namespace hcclsim::sim {

// The SplitMix64 output function: every bit of the result depends on every bit of the argument.
constexpr uint64_t Scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

inline constexpr uint64_t kGoldenGamma = 0x9E3779B97F4A7C15U;

constexpr uint64_t HashPair(uint64_t first, uint64_t second) {
  return Scramble(Scramble(first + kGoldenGamma) + second);
}

// SplitMix64 with fixed distributions, because the standard library's differ between vendors.
class Random {
 public:
  explicit constexpr Random(uint64_t seed) : state_(seed) {}

  constexpr uint64_t Next() { return Scramble(state_ += kGoldenGamma); }
  // Uniform in [0, 1).
  constexpr double Fraction() { return static_cast<double>(Next() >> 11U) * 0x1p-53; }
  // Uniform in [0, bound).
  constexpr uint32_t Below(uint32_t bound) { return static_cast<uint32_t>(((Next() >> 32U) * bound) >> 32U); }

 private:
  uint64_t state_;
};

}  // namespace hcclsim::sim
