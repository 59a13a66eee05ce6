#include "tools/study/tune.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "hccl_core/algorithms/catalog.h"
#include "tools/scenario/quantity.h"
#include "tools/study/sweep.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

// A smaller gain is not worth a variable.
constexpr double kLeastGain = 0.01;
// Every combination is tried if that takes at most this many tasks. Setting a run up counts as some.
constexpr double kExhaustiveTasks = 3e7;
constexpr double kTasksPerSetUp = 5000;
// Beyond HCCL's variables, a level with more members tries only the algorithms of few steps and few peers.
constexpr size_t kMaxMembersForAny = 8;
constexpr auto kScalable = std::to_array<std::string_view>(
    {"hd", "recursive_doubling", "nhr", "nhr_tree", "nb", "nb_tree", "double_binary_tree"});

struct Seeds {
  uint64_t first = 0;
  size_t count = 1;
};

// One document on several seeds.
struct Sample {
  std::vector<Duration> times;  // Empty unless it finished on all.
  Trial witness;                // Of the first seed that failed, or else of the first.

  bool Finished() const { return !times.empty(); }
  double Mean() const { return SpreadOf(times).mean.InSeconds(); }
};

double StandardError(const std::vector<Duration>& times) {
  if (times.size() < 2) return 0;
  const Duration mean = SpreadOf(times).mean;
  double squares = 0;
  for (const Duration time : times) squares += (time - mean).InSeconds() * (time - mean).InSeconds();
  return std::sqrt(squares / static_cast<double>(times.size() * (times.size() - 1)));
}

// By kLeastGain, and by twice the standard error of the difference.
bool Beats(const Sample& one, const Sample& other) {
  if (!one.Finished() || !other.Finished()) return one.Finished();
  const double luck = 2 * std::hypot(StandardError(one.times), StandardError(other.times));
  return other.Mean() - one.Mean() > std::max(kLeastGain * other.Mean(), luck);
}

Field WithValues(Field document, const TunedValues& values) {
  for (size_t index = 0; index < values.size(); ++index) {
    document =
        document.With(fmt::format("env.{}", kTunedVariables[index]),
                      values[index].empty() ? Field::Absent("tune") : Field::Literal(values[index], "tune"));
  }
  return document;
}

class Tuner {
 public:
  Tuner(const Scenario& scenario, const TuneOptions& options)
      : scenario_(scenario),
        options_(options),
        document_(scenario.document.With("expect", Field::Absent("tune"))),
        knobs_(scenario) {}

  Tuning Run() {
    const Setting start = knobs_.DefaultWithin(options_.max_memory);
    if (knobs_.MemoryOf(start) > options_.max_memory)
      throw InputError("--max-memory: the smallest buffers tried take " + SizeText(knobs_.MemoryOf(start)));
    const Sample probe = Measure({DocumentOf(knobs_.Default())}, {scenario_.cluster.seed, 2})[0];
    if (probe.witness.status != TrialStatus::kRan) throw InputError(probe.witness.complaint);
    if (!probe.Finished()) return {.name = scenario_.name, .errors = probe.witness.result.errors};
    ChooseSeeds(probe);

    const double tasks = (static_cast<double>(probe.witness.result.tasks) + kTasksPerSetUp) *
                         static_cast<double>(search_.count) * knobs_.Combinations();
    tuning_.exhaustive = tasks <= kExhaustiveTasks;
    Confirm(start, Search(start));
    if (tuning_.errors.empty()) LookBeyondHccl();
    return std::move(tuning_);
  }

 private:
  Field DocumentOf(const Setting& setting) const { return WithValues(document_, knobs_.ValuesOf(setting)); }

  std::vector<Sample> Measure(const std::vector<Field>& documents, Seeds seeds) const {
    std::vector<Trial> trials(documents.size() * seeds.count);
    const auto run = [&](size_t index) {
      const Field seed = Field::Literal(std::to_string(seeds.first + (index % seeds.count)), "tune");
      return RunTrial([&] { return documents[index / seeds.count].With("seed", seed); }, {});
    };
    RunTrials(options_.workers, trials.size(), run,
              [&](size_t index, Trial trial) { trials[index] = std::move(trial); });
    std::vector<Sample> samples(documents.size());
    for (size_t index = 0; index < samples.size(); ++index) {
      const std::span own = std::span(trials).subspan(index * seeds.count, seeds.count);
      const auto failed = std::ranges::find_if_not(own, &Trial::Passed);
      samples[index].witness = failed == own.end() ? own.front() : *failed;
      if (failed != own.end()) continue;
      for (const Trial& trial : own) samples[index].times.push_back(*trial.result.time);
    }
    return samples;
  }

  // Flows that the default leaves alone may collide under other values, so the fabric counts too.
  void ChooseSeeds(const Sample& probe) {
    const FabricSpec& fabric = scenario_.cluster.fabric;
    const bool hashes = fabric.routing == Routing::kEcmp && probe.witness.switches > 1;
    search_ = check_ = {scenario_.cluster.seed, 1};
    if (!hashes && probe.times[0] == probe.times[1]) return;
    tuning_.search_seeds = search_.count = options_.seeds;
    tuning_.check_seeds = 2 * search_.count;
    check_ = {search_.first + search_.count, tuning_.check_seeds};
  }

  // Returns whether any was new.
  bool Try(const std::vector<Setting>& settings) {
    std::vector<Sample*> places;
    std::vector<Field> documents;
    for (const Setting& setting : settings) {
      if (knobs_.MemoryOf(setting) > options_.max_memory || tried_.contains(setting)) continue;
      places.push_back(&tried_[setting]);
      documents.push_back(DocumentOf(setting));
    }
    std::vector<Sample> samples = Measure(documents, search_);
    for (size_t index = 0; index < samples.size(); ++index) {
      if (samples[index].witness.status == TrialStatus::kLost)
        throw InputError(samples[index].witness.complaint);
      if (!samples[index].Finished()) ++tuning_.settings_failed;
      *places[index] = std::move(samples[index]);
    }
    tuning_.settings_tried = tried_.size();
    return !places.empty();
  }

  // Of those that the fastest does not beat: the fewest changes, the least memory, the fewest queue pairs.
  Setting Plainest(const Setting& start) const {
    const Sample* fastest = &tried_.at(start);
    for (const auto& [setting, sample] : tried_) {
      if (sample.Finished() && (!fastest->Finished() || sample.Mean() < fastest->Mean())) fastest = &sample;
    }
    const auto cost = [&](const Setting& setting) {
      return std::tuple(-std::ranges::count(setting, size_t{0}), knobs_.MemoryOf(setting),
                        ParseInteger(knobs_.ValuesOf(setting).back()), tried_.at(setting).Mean());
    };
    std::vector<Setting> good;
    for (const auto& [setting, sample] : tried_) {
      if (sample.Finished() && !Beats(*fastest, sample)) good.push_back(setting);
    }
    return good.empty() ? start : std::ranges::min(good, {}, cost);
  }

  Setting Search(const Setting& start) {
    if (tuning_.exhaustive) Try(knobs_.All());
    Try(knobs_.Around(start));
    while (Try(knobs_.Around(Plainest(start)))) {
    }
    return Plainest(start);
  }

  static TunedRun RunOf(TunedValues values, hccl::Bytes memory, const Sample& sample) {
    return {std::move(values), memory, fmt::format("{}", fmt::join(sample.witness.Algorithms(), ", ")),
            SpreadOf(sample.times)};
  }

  // The winner of a search is partly lucky. Seeds that the search never saw decide whether it stays.
  void Confirm(const Setting& start, const Setting& found) {
    const std::set<Setting> settings = {knobs_.Default(), start, found};
    std::map<Setting, Sample> checked;
    for (const Setting& setting : settings) checked[setting] = Measure({DocumentOf(setting)}, check_)[0];
    const Setting& best = Beats(checked[found], checked[start]) ? found : start;
    for (const auto& [setting, run] :
         {std::pair(knobs_.Default(), &tuning_.defaults), std::pair(best, &tuning_.best)}) {
      const Sample& sample = checked[setting];
      if (sample.witness.status != TrialStatus::kRan) throw InputError(sample.witness.complaint);
      tuning_.errors = sample.witness.result.errors;
      if (!sample.Finished()) return;
      *run = RunOf(knobs_.ValuesOf(setting), knobs_.MemoryOf(setting), sample);
    }
    best_ = checked[best];
    tuning_.trust = best_.witness.result.trust;

    TunedValues written;
    std::ranges::transform(kTunedVariables, written.begin(), [&](std::string_view name) {
      const Field value = document_["env"][name];
      return value ? value.Text() : "";
    });
    if (written == TunedValues{}) return;
    if (const Sample own = Measure({document_}, check_)[0]; own.Finished())
      tuning_.as_written = RunOf(written, knobs_.MemoryFor(scenario_.settings.buffer_size), own);
  }

  // Each algorithm flat, and between servers over a mesh or a ring.
  std::vector<std::string> NamedAlgorithms() const {
    const std::vector<Placement>& ranks = scenario_.cluster.ranks;
    const size_t servers = std::ranges::max(ranks, {}, &Placement::server).server + 1;
    std::vector<std::string> names;
    for (const hccl::Algorithm& algorithm : hccl::BuiltinAlgorithms()) {
      const bool scales = std::ranges::count(kScalable, algorithm.name) > 0;
      if (scales || ranks.size() <= kMaxMembersForAny) names.emplace_back(algorithm.name);
      if (servers == 1 || servers == ranks.size() || (!scales && servers > kMaxMembersForAny)) continue;
      for (const char* inner : {"mesh", "ring"})
        names.push_back(fmt::format("[{}, {}]", inner, algorithm.name));
    }
    return names;
  }

  void LookBeyondHccl() {
    std::map<std::string_view, std::vector<size_t>> steps_of;
    for (size_t index = 0; index < scenario_.steps.size(); ++index) {
      const Step& step = scenario_.steps[index];
      if (step.calls.empty() || hccl::IsPointToPoint(step.calls[0]->op)) continue;
      steps_of[step.OpName()].push_back(index);
      if (!step.calls[0]->algorithm.empty()) tuning_.steps_with_own_algorithm.push_back(index);
    }
    const std::vector<std::string> names = NamedAlgorithms();
    for (const auto& [op, steps] : steps_of) {
      std::vector<Field> documents(names.size(), WithValues(document_, tuning_.best.values));
      for (size_t index = 0; index < names.size(); ++index) {
        const Field name = Field::ParseInline(names[index], "tune");
        for (const size_t step : steps)
          documents[index] = documents[index].With(fmt::format("workload.{}.algorithm", step), name);
      }
      const std::vector<Sample> samples = Measure(documents, {search_.first, 1});
      const auto fastest = std::ranges::min_element(
          samples, {}, [](const Sample& sample) { return sample.Finished() ? sample.Mean() : HUGE_VAL; });
      if (fastest == samples.end()) continue;
      const auto index = static_cast<size_t>(fastest - samples.begin());
      if (const Sample checked = Measure({documents[index]}, check_)[0]; Beats(checked, best_))
        tuning_.beyond_hccl.push_back({std::string(op), names[index], SpreadOf(checked.times)});
    }
  }

  const Scenario& scenario_;
  TuneOptions options_;
  Field document_;
  Knobs knobs_;
  Seeds search_;
  Seeds check_;
  std::map<Setting, Sample> tried_;
  Sample best_;
  Tuning tuning_{.name = scenario_.name};
};

}  // namespace

Tuning Tune(const Scenario& scenario, const TuneOptions& options) { return Tuner(scenario, options).Run(); }

}  // namespace hcclsim
