#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/cluster/chip_profile.h"
#include "tools/calibration/measurement.h"

namespace hcclsim {

// Large transfers that a profiler saw, over links of one type.
struct Transfers {
  LinkType link = LinkType::kHccs;
  double reduced_share = 0;  // Of the bytes: 0 for copies, 1 for inline reductions.
  double bytes = 0;
  double seconds = 0;  // For which a link was busy with them, summed over the links.
};

// All that the files given to `calibrate` hold.
struct Evidence {
  std::vector<Measurement> measurements;
  std::vector<Transfers> transfers;
  std::vector<std::string> timing_files;  // Without their folders.
  std::vector<std::string> profiler_files;
  std::vector<std::string> notes;  // What was inferred or left out.
};

// One of those files.
struct EvidenceFile {
  std::string path;
  std::string text;
  const StatedConditions& flags;
  const ChipProfile& chip;
};

// All of these throw InputError.

// Tells each file's kind by its content.
Evidence ReadEvidence(const std::vector<std::string>& paths, const StatedConditions& flags,
                      const ChipProfile& chip);

// Each adds to `evidence`, or returns false if the file is not of its kind.
bool ReadProfilerJson(const EvidenceFile& file, Evidence& evidence);
bool ReadBenchmarkLog(const EvidenceFile& file, Evidence& evidence);
bool ReadTimingTable(const EvidenceFile& file, Evidence& evidence);

}  // namespace hcclsim
