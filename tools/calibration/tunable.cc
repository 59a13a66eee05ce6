#include "tools/calibration/tunable.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "tools/scenario/chip_reader.h"

namespace hcclsim {
namespace {

using Kind = Tunable::Kind;

constexpr double CostOfRate(double bytes_per_second) { return 1e6 / bytes_per_second; }

bool IsOverhead(const std::string& key) {
  static const std::vector<std::string> kKeys = [] {
    ChipProfile blank;
    std::vector<std::string> keys;
    for (const ChipParameter& each : ParametersOf(blank)) {
      const auto* ratio = std::get_if<double*>(&each.value);
      if (ratio != nullptr && **ratio == 0) keys.push_back(each.key);
    }
    return keys;
  }();
  return std::ranges::find(kKeys, key) != kKeys.end();
}

std::optional<Tunable> AsTunable(const ChipParameter& parameter) {
  const std::string& key = parameter.key;
  if (const auto* time = std::get_if<Duration*>(&parameter.value)) {
    // A few ranks say little about a task's own cost, and a ring of many multiplies any error in it.
    const double spread = key.ends_with(".per_task") ? 0.05 : 1;
    return Tunable{key, Kind::kTime, (*time)->InMicroseconds(), 0, 1e5, 0.5, spread};
  }
  if (const auto* rate = std::get_if<Bandwidth*>(&parameter.value)) {
    const double start = CostOfRate((*rate)->bytes_per_second);
    return Tunable{
        key, Kind::kRate, start, CostOfRate(1e14), CostOfRate(1e6), CostOfRate(1e12), start == 0 ? 1 : 0.5};
  }
  const auto* ratio = std::get_if<double*>(&parameter.value);
  if (ratio == nullptr) return std::nullopt;
  if (IsOverhead(key)) return Tunable{key, Kind::kOverhead, 1 + **ratio, 1, 2, 0, 0.2};
  return Tunable{key, Kind::kEfficiency, 1 / **ratio, 1, 100, 0, 0.2};
}

double ToFourDigits(double value) { return std::stod(fmt::format("{:.4g}", value)); }

}  // namespace

double Tunable::Rounded(double cost) const {
  if (cost == start) return cost;
  if (kind == Kind::kTime) return ToFourDigits(std::round(cost * 1e3) / 1e3);
  if (kind == Kind::kOverhead) return ToFourDigits(cost);
  return cost == 0 ? 0 : 1 / ToFourDigits(1 / cost);
}

std::vector<Tunable> TunablesOf(ChipProfile chip) {
  std::vector<Tunable> tunables;
  for (const ChipParameter& parameter : ParametersOf(chip)) {
    std::optional<Tunable> tunable = AsTunable(parameter);
    if (!tunable) continue;
    tunable->least = std::min(tunable->least, tunable->start);
    tunable->most = std::max(tunable->most, tunable->start);
    tunables.push_back(std::move(*tunable));
  }
  return tunables;
}

Costs StartOf(const std::vector<Tunable>& tunables) {
  Costs costs(tunables.size());
  std::ranges::transform(tunables, costs.begin(), &Tunable::start);
  return costs;
}

ChipProfile WithCosts(ChipProfile chip, const Costs& costs) {
  auto next = costs.begin();
  for (const ChipParameter& parameter : ParametersOf(chip)) {
    const std::optional<Tunable> tunable = AsTunable(parameter);
    if (!tunable) continue;
    const double cost = *next++;
    if (cost == tunable->start) continue;
    if (tunable->kind == Kind::kTime) {
      *std::get<Duration*>(parameter.value) = Duration::FromPicoseconds(cost * 1e6);
    } else if (tunable->kind == Kind::kRate) {
      *std::get<Bandwidth*>(parameter.value) =
          cost == 0 ? Bandwidth::Unlimited() : Bandwidth{std::round(1e6 / cost)};
    } else {
      *std::get<double*>(parameter.value) = tunable->kind == Kind::kOverhead ? cost - 1 : 1 / cost;
    }
  }
  return chip;
}

}  // namespace hcclsim
