#include "tools/calibration/score.h"

#include <algorithm>
#include <cmath>

namespace hcclsim {
namespace {

double Quantile(const std::vector<double>& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - static_cast<double>(below));
}

bool IsIn(const Slice& slice, const Measurement& each) {
  const Conditions& conditions = each.conditions;
  return slice.op.value_or(conditions.op) == conditions.op &&
         slice.ranks.value_or(conditions.ranks) == conditions.ranks && each.bytes >= slice.least &&
         each.bytes < slice.below;
}

}  // namespace

Score ScoreOf(const std::vector<Measurement>& measurements, const std::vector<double>& predicted,
              const Slice& slice) {
  std::vector<double> errors;
  for (size_t i = 0; i < predicted.size(); ++i) {
    if (!IsIn(slice, measurements[i])) continue;
    for (const double time : measurements[i].times_us) errors.push_back(std::abs((predicted[i] / time) - 1));
  }
  if (errors.empty()) return {};
  std::ranges::sort(errors);
  return {errors.size(), Quantile(errors, 0.5), Quantile(errors, 0.9)};
}

}  // namespace hcclsim
