#include "hccl_core/rank_table/finding.h"

#include <fmt/core.h>

#include <utility>

namespace hccl {
namespace {

std::string Lines(const std::vector<Finding>& findings, std::string_view file) {
  std::string text;
  for (const Finding& finding : findings) text += (text.empty() ? "" : "\n") + Describe(finding, file);
  return text;
}

}  // namespace

std::string Describe(const Finding& finding, std::string_view file) {
  return fmt::format("{}:{}{}: {}: {} is {}; expected {}", file, finding.line,
                     finding.column == 0 ? "" : fmt::format(":{}", finding.column), finding.code,
                     finding.path.empty() ? "the file" : finding.path,
                     finding.value.empty() ? "missing" : finding.value, finding.expected);
}

RankTableError::RankTableError(std::vector<Finding> faults)
    : InvalidParamsException(Lines(faults, "rank table")), faults_(std::move(faults)) {}

std::string RankTableError::Describe(std::string_view file) const { return Lines(faults_, file); }

}  // namespace hccl
