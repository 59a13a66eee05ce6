#pragma once

#include <string>
#include <vector>

namespace hcclsim {

struct Scenario;

// How far a result can be trusted, by what its chip's profile was measured on.
struct Trust {
  bool is_textbook = false;
  std::vector<std::string> reasons;  // Why it is extrapolated; none in the measured regime.
  std::string basis;                 // What was measured.
  std::string note;                  // The profile's own.

  // For a result made of several runs on one chip.
  void Include(const Trust& other);
  // Starts with "measured regime" or "extrapolated", or with "textbook machine" for the ideal chip.
  std::string Line() const;
};

Trust TrustIn(const Scenario& scenario, bool host_time);

}  // namespace hcclsim
