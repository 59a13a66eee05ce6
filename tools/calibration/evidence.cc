#include "tools/calibration/evidence.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "tools/scenario/text_file.h"

namespace hcclsim {
namespace {

constexpr hccl::Bytes kMaxFileBytes = 2048 * hccl::kMiB;
constexpr size_t kMaxTimings = 20'000;

void AddName(std::vector<std::string>& names, const std::string& path) {
  const std::string name = std::filesystem::path(path).filename();
  if (std::ranges::find(names, name) == names.end()) names.push_back(name);
}

}  // namespace

Evidence ReadEvidence(const std::vector<std::string>& paths, const StatedConditions& flags,
                      const ChipProfile& chip) {
  Evidence evidence;
  for (const std::string& path : paths) {
    const EvidenceFile file{path, ReadTextFile(path, kMaxFileBytes), flags, chip};
    if (file.text.find('\0') != std::string::npos)
      throw InputError(path + ": not UTF-8 text; save it in UTF-8");
    if (ReadProfilerJson(file, evidence)) {
      AddName(evidence.profiler_files, path);
      continue;
    }
    const size_t before = evidence.measurements.size();
    if (!ReadBenchmarkLog(file, evidence) && !ReadTimingTable(file, evidence)) {
      throw InputError(path +
                       ": expected a log of hccl_test or nccl-tests, a profiler's JSON, or a table with the "
                       "header collective,ranks,servers,dtype,bytes,time_us");
    }
    if (evidence.measurements.size() == before)
      throw InputError(path + ": there is no timing below the header");
    if (evidence.measurements.size() > kMaxTimings)
      throw InputError(fmt::format("{}: passes the limit of {} timings", path, kMaxTimings));
    AddName(evidence.timing_files, path);
  }
  evidence.measurements = WithRepeatsJoined(evidence.measurements);
  return evidence;
}

}  // namespace hcclsim
