#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "tools/report/html/detail.h"
#include "tools/study/sweep_result.h"

namespace hcclsim {

// Each of these writes one HTML page that needs no other file and no network.

// A job to set beside others.
struct Alternative {
  std::string label;
  Trial trial;
};

// `label` tells the job from the others.
void WriteRunReport(std::ostream& out, const Detail& job, const std::string& label,
                    std::vector<Alternative> others);
// `last` is one call of the last size.
void WritePerfReport(std::ostream& out, const Result& result, const Detail& last);

// The point that a sweep's report shows in detail; unset if none finished.
std::optional<size_t> SlowestPoint(const SweepResult& sweep);
void WriteSweepReport(std::ostream& out, const SweepResult& sweep, const std::optional<Detail>& slowest);

}  // namespace hcclsim
