#include "tools/workload/expectation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "tools/scenario/quantity.h"
#include "tools/workload/result.h"

namespace hcclsim {
namespace {

// What was expected and did not come true, or nothing.
std::string Unmet(const Expectation& expected, const Outcome& outcome) {
  if (!expected.error.empty()) {
    const auto matches = [&](const Failure& each) {
      return each.code == expected.error || Name(each.kind) == expected.error;
    };
    return std::ranges::any_of(outcome.failures, matches) ? "" : "the error " + expected.error;
  }
  const bool failed = !outcome.failures.empty();
  if (expected.time && (failed || std::abs((outcome.time - *expected.time).ps) > expected.within.ps)) {
    return fmt::format("{} us within {} us", MicrosecondsText(*expected.time),
                       MicrosecondsText(expected.within));
  }
  if (expected.max_time && (failed || outcome.time > *expected.max_time)) {
    return fmt::format("at most {} us", MicrosecondsText(*expected.max_time));
  }
  if (expected.min_time && (failed || outcome.time < *expected.min_time)) {
    return fmt::format("at least {} us", MicrosecondsText(*expected.min_time));
  }
  return "";
}

std::string Actual(const Expectation& expected, const Outcome& outcome) {
  if (!outcome.failures.empty()) return "failed with " + Title(outcome.failures.front());
  std::string text = fmt::format("finished in {} us", MicrosecondsText(outcome.time));
  if (expected.time > Duration{}) {
    text += fmt::format(" ({:+.3g}%)", ((outcome.time.InSeconds() / expected.time->InSeconds()) - 1) * 100);
  }
  return text;
}

}  // namespace

std::optional<Failure> MissedExpectation(const Expectation& expected, const Outcome& outcome) {
  const std::string unmet = Unmet(expected, outcome);
  if (unmet.empty()) return std::nullopt;
  return Failure{.kind = FailureKind::kExpectation,
                 .message = fmt::format("expected {}, but the job {}", unmet, Actual(expected, outcome))};
}

}  // namespace hcclsim
