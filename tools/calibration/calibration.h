#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/calibration/evidence.h"
#include "tools/scenario/chip_record.h"

namespace hcclsim {

struct CalibrationOptions {
  bool score_only = false;
  bool cross_validate = true;
  uint32_t workers = 1;
  // Keys of the profile, or sections such as `nic`. If `only` has any, all else is held.
  std::vector<Field> fix;
  std::vector<Field> only;
  std::string source;  // What the profile calls the timings; empty for the names of their files.
};

enum class Verdict : uint8_t { kFitted, kFromProfiler, kHeld, kUndetermined, kUnused };

// What became of one number of the profile.
struct Adjustment {
  std::string key;
  std::string before;
  std::string after;
  Verdict verdict = Verdict::kHeld;
};

struct Calibration {
  ChipProfile chip;
  ChipRecord record;
  std::vector<Adjustment> adjustments;  // None if only scored.
  std::vector<Measurement> measurements;
  // Microseconds for each measurement, or none: by the first profile, by the fitted one, and by one that was
  // fitted without that measurement.
  std::vector<double> before;
  std::vector<double> after;
  std::vector<double> held_out;
  std::string validation;  // How measurements were held out.
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

// Fits or scores `chip`, which is as a scenario names it. Throws InputError.
Calibration Calibrate(const Field& chip, Evidence evidence, const CalibrationOptions& options);

}  // namespace hcclsim
