#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/study/baseline.h"

namespace hcclsim {

enum class Verdict : uint8_t {
  kPassed,
  kUpdated,  // Its baseline was written or removed.
  kSkipped,  // A YAML file that is no scenario.
  kFailed,
  kError,  // Bad input, or a run that could not end.
};

// Indexed by Verdict.
inline constexpr std::array<std::string_view, 5> kVerdictNames = {"passed", "updated", "skipped", "failed",
                                                                  "error"};

// What became of one file.
struct SuiteCase {
  std::string file;  // Relative to the suite's folder.
  Verdict verdict = Verdict::kPassed;
  std::optional<Duration> time;
  std::vector<Failure> errors;  // Those that the scenario does not expect.
  std::vector<Drift> drift;
  std::string remark;
  std::vector<std::string> warnings;
};

struct SuiteOptions {
  unsigned workers = 1;
  double tolerance = 0.01;
  bool update = false;
  bool prove = true;
};

// Holds every scenario below a folder, or one file, to its expectation, the prover and its baseline. The
// cases are sorted by name. With no scenario, one more fails. Throws InputError.
std::vector<SuiteCase> RunSuite(const std::string& path, const SuiteOptions& options);

}  // namespace hcclsim
