#include "tools/study/suite.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <sstream>

#include "tools/report/output_file.h"
#include "tools/scenario/chip_reader.h"
#include "tools/scenario/scenario_reader.h"
#include "tools/study/fingerprint.h"
#include "tools/study/trial.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBaselineFolder = "baselines";
constexpr std::string_view kBaselineSuffix = ".baseline.json";

// a.yaml and a.yml may stand side by side, so only the first drops its extension.
fs::path BaselineOf(const fs::path& scenario) {
  fs::path name = scenario.extension() == ".yaml" ? scenario.stem() : scenario.filename();
  return scenario.parent_path() / kBaselineFolder / (name += kBaselineSuffix);
}

struct Listing {
  std::set<fs::path> yaml;
  std::set<fs::path> baselines;
  std::set<fs::path> folders;  // By their real names, as links can form a loop.

  void Add(const fs::path& folder) {
    if (!folders.insert(fs::canonical(folder)).second) return;
    const std::set<fs::path> entries(fs::directory_iterator(folder), fs::directory_iterator{});
    for (const fs::path& entry : entries) {
      const std::string name = entry.filename();
      const std::string extension = LowerCase(entry.extension().string());
      std::error_code broken_link;  // Reading it says so.
      if (name.starts_with('.')) continue;
      if (fs::is_directory(entry, broken_link)) {
        Add(entry);
      } else if (extension == ".yaml" || extension == ".yml") {
        yaml.insert(entry);
      } else if (folder.filename() == kBaselineFolder && name.ends_with(kBaselineSuffix)) {
        baselines.insert(entry);
      }
    }
  }
};

// Why a file is not run, or nothing for a scenario. Throws InputError for a bad chip profile or cluster.
std::string ReasonToSkip(const fs::path& file) {
  const Field document = Field::Load(file);
  const auto has_any = [&](std::initializer_list<std::string_view> keys) {
    return document.IsMap() &&
           std::ranges::any_of(keys, [&](std::string_view key) { return static_cast<bool>(document[key]); });
  };
  if (!document || has_any({"workload", "expect", "sweep"})) return "";
  if (has_any({"chip", "servers", "rank_table", "fabric"})) {
    ReadScenario(document);
    return "a cluster without a workload";
  }
  if (!has_any({"family", "base"})) return "not a scenario: it has no workload, chip or servers";
  ReadChip(Field::Literal(fs::absolute(file), "chip profile"));
  return "a chip profile";
}

void Update(const fs::path& baseline, const Result& result, SuiteCase& outcome) {
  std::ostringstream text;
  WriteBaseline(text, result);
  outcome.verdict = Verdict::kPassed;
  outcome.remark.clear();
  if (HashFile(baseline) == HashText(text.view())) return;
  fs::create_directories(baseline.parent_path());
  OutputFile file(baseline);
  file.stream() << text.view();
  file.Commit();
  outcome.verdict = Verdict::kUpdated;
}

void Compare(const fs::path& baseline, const Result& result, double tolerance, SuiteCase& outcome) {
  if (!fs::exists(baseline)) {
    outcome.verdict = Verdict::kFailed;
    outcome.remark = fmt::format("no baseline at {}; --update writes it", baseline.string());
    return;
  }
  try {
    outcome.drift = FindDrift(LoadBaseline(baseline), result, tolerance);
    if (std::ranges::any_of(outcome.drift, &Drift::fails)) outcome.verdict = Verdict::kFailed;
  } catch (const InputError& error) {
    outcome.verdict = Verdict::kError;
    outcome.remark = error.what();
  }
}

void Judge(const fs::path& file, const Trial& trial, const SuiteOptions& options, SuiteCase& outcome) {
  outcome.warnings = trial.warnings;
  outcome.time = trial.result.time;
  if (trial.status != TrialStatus::kRan) {
    outcome.verdict = Verdict::kError;
    outcome.remark = trial.complaint;
    return;
  }
  Compare(BaselineOf(file), trial.result, options.tolerance, outcome);
  if (!trial.Passed()) {
    outcome.verdict = std::max(outcome.verdict, Verdict::kFailed);
    outcome.errors = trial.result.errors;
    if (options.update) outcome.remark = "a run that fails does not become a baseline";
  } else if (options.update) {
    Update(BaselineOf(file), trial.result, outcome);
  }
}

}  // namespace

std::vector<SuiteCase> RunSuite(const std::string& path, const SuiteOptions& options) {
  if (!fs::exists(path)) throw InputError(path + ": no such folder");
  const bool is_folder = fs::is_directory(path);
  Listing listing;
  if (is_folder) {
    listing.Add(path);
  } else {
    listing.yaml.insert(path);
  }
  std::vector<SuiteCase> cases;
  const auto add = [&](const fs::path& file, Verdict verdict, std::string remark) {
    cases.push_back({.file = is_folder ? file.lexically_relative(path) : file.filename(),
                     .verdict = verdict,
                     .remark = std::move(remark)});
  };

  std::vector<std::pair<fs::path, size_t>> scenarios;  // With their cases.
  for (const fs::path& file : listing.yaml) {
    try {
      if (std::string reason = ReasonToSkip(file); !reason.empty()) {
        add(file, Verdict::kSkipped, std::move(reason));
        continue;
      }
      scenarios.emplace_back(file, cases.size());
      add(file, Verdict::kPassed, "");
    } catch (const InputError& error) {
      add(file, Verdict::kError, error.what());
    }
    listing.baselines.erase(BaselineOf(file));
  }
  RunTrials(
      options.workers, scenarios.size(),
      [&](size_t index) {
        return RunTrial([&] { return Field::Load(scenarios[index].first); }, {.prove = options.prove});
      },
      [&](size_t index, const Trial& trial) {
        Judge(scenarios[index].first, trial, options, cases[scenarios[index].second]);
      });

  const bool prunes = options.update && !scenarios.empty();
  for (const fs::path& orphan : listing.baselines) {
    if (prunes) fs::remove(orphan);
    add(orphan, prunes ? Verdict::kUpdated : Verdict::kFailed,
        prunes ? "removed, as its scenario is gone" : "its scenario is gone; --update removes it");
  }
  std::ranges::sort(cases, {}, &SuiteCase::file);
  if (scenarios.empty())
    cases.push_back({.file = path, .verdict = Verdict::kFailed, .remark = "no scenarios found"});
  return cases;
}

}  // namespace hcclsim
