#include "tools/calibration/calibration.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "hccl_core/config/environment.h"
#include "hccl_core/types/capabilities.h"
#include "tools/calibration/fitter.h"
#include "tools/calibration/link_rates.h"
#include "tools/calibration/score.h"
#include "tools/scenario/chip_reader.h"

namespace hcclsim {
namespace {

constexpr size_t kFolds = 5;
constexpr std::string_view kModeVariable = "HCCL_OP_EXPANSION_MODE";

bool Has(const Selection& selection, size_t index) {
  return std::ranges::find(selection, index) != selection.end();
}

// The tunables that `keys` name.
Selection Named(const std::vector<Field>& keys, const std::vector<Tunable>& tunables) {
  std::vector<std::string_view> known;
  known.reserve(tunables.size());
  for (const Tunable& each : tunables) known.emplace_back(each.key);
  Selection named;
  for (const Field& list : keys) {
    for (const std::string_view key : Split(list.Text(), ',')) {
      const size_t before = named.size();
      for (size_t i = 0; i < known.size(); ++i) {
        if ((Fold(known[i]) + '.').starts_with(Fold(key) + '.')) named.push_back(i);
      }
      if (named.size() == before)
        list.Fail(fmt::format("{} is not a number that can be fitted; {}", Quote(key), Suggest(key, known)));
    }
  }
  return named;
}

hccl::Expansion ExpansionOf(const Conditions& conditions, hccl::DevType family) {
  std::vector<hccl::EnvironmentVariable> variables;
  for (const auto& [name, value] : conditions.env) variables.push_back({name, value});
  return hccl::ParseSettings(variables, family).expansion.value_or(hccl::CapabilitiesOf(family).expansion);
}

MeasuredRegime RegimeOf(const std::vector<Measurement>& measurements, const std::vector<double>& predicted,
                        hccl::DevType family) {
  const Score score = ScoreOf(measurements, predicted);
  MeasuredRegime regime{.timings = score.timings, .median_error = score.median};
  for (const auto& [conditions, bytes, exact, times, place] : measurements) {
    regime.ranks.Include(conditions.ranks);
    regime.servers.Include(conditions.servers);
    regime.bytes.Include(bytes);
    regime.ops.insert(conditions.op);
    regime.expansions.insert(ExpansionOf(conditions, family));
    regime.host_time = regime.host_time || !conditions.device_time;
  }
  return regime;
}

class Calibrator {
 public:
  Calibrator(const Field& chip, Evidence evidence, const CalibrationOptions& options)
      : chip_(chip),
        evidence_(std::move(evidence)),
        options_(options),
        start_(ReadChip(chip)),
        tunables_(TunablesOf(start_)),
        predictor_(chip, evidence_.measurements, options.workers),
        result_{.chip = start_,
                .record = ReadChipRecord(chip),
                .measurements = evidence_.measurements,
                .notes = evidence_.notes} {}

  Calibration Run() {
    ChooseFree();
    result_.before = predictor_.PredictAll(StartOf(tunables_));
    WarnOfForgottenFlags();
    if (options_.score_only) {
      if (result_.before.empty())
        throw InputError("--score: a profiler's files hold no timings to compare; expected a log or a table");
      if (!evidence_.transfers.empty())
        result_.notes.emplace_back("--score does not use a profiler's link rates");
      return std::move(result_);
    }
    TakeLinkRates();
    Fit fit{StartOf(tunables_)};
    if (!result_.before.empty()) {
      const Fitter fitter(predictor_, tunables_, free_,
                          from_profiler_.empty() ? result_.before : predictor_.PredictAll(fit.costs));
      std::vector<size_t> all(result_.before.size());
      std::iota(all.begin(), all.end(), size_t{0});
      fit = fitter.FitTo(all);
      result_.after = predictor_.PredictAll(fit.costs);
      if (options_.cross_validate) CrossValidate(fitter);
    }
    Record(fit);
    return std::move(result_);
  }

 private:
  void ChooseFree() {
    const Selection fixed = Named(options_.fix, tunables_);
    const Selection only = Named(options_.only, tunables_);
    for (size_t i = 0; i < tunables_.size(); ++i) {
      if (!Has(fixed, i) && (only.empty() || Has(only, i))) free_.push_back(i);
    }
  }

  void TakeLinkRates() {
    const std::map<std::string, double> costs =
        CostsFromTransfers(evidence_.transfers, start_, result_.notes);
    if (costs.empty() && result_.before.empty())
      throw InputError(
          fmt::format("nothing to fit: no large transfer is over a link that chip {} has", start_.name));
    std::erase_if(free_, [&](size_t index) {
      Tunable& tunable = tunables_[index];
      const auto cost = costs.find(tunable.key);
      if (cost == costs.end()) return false;
      tunable.start = tunable.Rounded(std::clamp(cost->second, tunable.least, tunable.most));
      from_profiler_.push_back(index);
      return true;
    });
  }

  // Tries the conditions of the profile's own measurements, where the new ones state none.
  void WarnOfForgottenFlags() {
    const std::optional<MeasuredRegime>& regime = result_.record.measured;
    if (!regime) return;
    const bool was_aiv = regime->expansions == std::set{hccl::Expansion::kAiv};
    std::vector<Measurement> others = result_.measurements;
    std::set<std::string> flags;
    for (Measurement& each : others) {
      if (!regime->host_time && !std::exchange(each.conditions.device_time, true))
        flags.emplace("--device-time");
      if (was_aiv && each.conditions.env.emplace(kModeVariable, "AIV").second)
        flags.insert(fmt::format("--env {}=AIV", kModeVariable));
    }
    if (flags.empty()) return;
    const double error = ScoreOf(others, result_.before).median;
    const double other =
        ScoreOf(others,
                Predictor(chip_, others, options_.workers).PredictAll(StartOf(tunables_), Effort::kLeast))
            .median;
    if (error < 0.1 || other > error * 2 / 3) return;
    result_.warnings.push_back(
        fmt::format("the median error is {:.0f}%, but would be {:.0f}% with {}, as chip {} was measured; "
                    "were these timings taken that way too?",
                    error * 100, other * 100, fmt::join(flags, " "), start_.name));
  }

  void CrossValidate(const Fitter& fitter) {
    const std::vector<Measurement>& measurements = result_.measurements;
    if (measurements.size() < 2) return;
    std::set<size_t> folds;
    for (const Measurement& each : measurements) folds.insert(each.conditions.ranks);
    const bool by_ranks = folds.size() > 1;
    const auto fold_of = [&](size_t index) -> size_t {
      return by_ranks ? measurements[index].conditions.ranks : index % kFolds;
    };
    folds.clear();
    for (size_t i = 0; i < measurements.size(); ++i) folds.insert(fold_of(i));
    result_.validation = by_ranks ? "each rank count in turn"
                                  : fmt::format("each of {} interleaved parts in turn", folds.size());

    std::vector<Query> queries(measurements.size());
    for (const size_t fold : folds) {
      std::vector<size_t> kept;
      std::vector<size_t> left_out;
      for (size_t i = 0; i < measurements.size(); ++i) (fold_of(i) == fold ? left_out : kept).push_back(i);
      const Costs costs = fitter.FitTo(kept).costs;
      for (const size_t index : left_out) queries[index] = {index, Effort::kFull, costs};
    }
    result_.held_out = predictor_.Predict(queries);
  }

  Verdict VerdictOn(size_t index, const Fit& fit) const {
    if (Has(from_profiler_, index)) return Verdict::kFromProfiler;
    if (!Has(free_, index)) return Verdict::kHeld;
    if (Has(fit.fitted, index)) return Verdict::kFitted;
    return Has(fit.used, index) ? Verdict::kUndetermined : Verdict::kUnused;
  }

  void Record(const Fit& fit) {
    result_.chip = WithCosts(start_, fit.costs);
    const std::string timings =
        options_.source.empty() ? fmt::to_string(fmt::join(evidence_.timing_files, ", ")) : options_.source;
    ChipRecord& record = result_.record;
    const auto before = ValueTextsOf(start_);
    const auto after = ValueTextsOf(result_.chip);
    for (size_t i = 0; i < tunables_.size(); ++i) {
      const std::string& key = tunables_[i].key;
      const Verdict verdict = VerdictOn(i, fit);
      result_.adjustments.push_back({key, before.at(key), after.at(key), verdict});
      if (verdict == Verdict::kFitted) record.sources[key] = "fitted to " + timings;
      if (verdict == Verdict::kFromProfiler)
        record.sources[key] = fmt::format("large transfers in {}", fmt::join(evidence_.profiler_files, ", "));
    }
    // The old record spoke of the old numbers.
    record.overridden.clear();
    record.measured.reset();
    if (result_.after.empty()) return;
    record.measured = RegimeOf(result_.measurements, result_.after, start_.family);
    record.measured->source = timings;
  }

  const Field& chip_;
  Evidence evidence_;
  const CalibrationOptions& options_;
  ChipProfile start_;
  std::vector<Tunable> tunables_;
  Predictor predictor_;
  Calibration result_;
  Selection free_;
  Selection from_profiler_;
};

}  // namespace

Calibration Calibrate(const Field& chip, Evidence evidence, const CalibrationOptions& options) {
  return Calibrator(chip, std::move(evidence), options).Run();
}

}  // namespace hcclsim
