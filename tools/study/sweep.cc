#include "tools/study/sweep.h"

#include <algorithm>
#include <map>
#include <utility>

#include "sim/random.h"
#include "tools/study/fingerprint.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

SweepRow RowOf(const std::vector<SweepPoint>& points, size_t first, size_t seeds) {
  SweepRow row{.first = first, .seeds = seeds};
  std::vector<Duration> times;
  for (size_t index = first; index < first + seeds; ++index) {
    const Trial& trial = points[index].trial;
    if (!trial.Passed()) ++row.failed;
    if (trial.result.time) times.push_back(*trial.result.time);
  }
  if (!times.empty()) row.time = SpreadOf(std::move(times));
  return row;
}

}  // namespace

TimeSpread SpreadOf(std::vector<Duration> times) {
  std::ranges::sort(times);
  const auto percentile = [&](size_t percent) { return times[((times.size() * percent) + 99) / 100 - 1]; };
  // The sum itself could overflow.
  const auto count = static_cast<int64_t>(times.size());
  int64_t quotients = 0;
  int64_t remainders = count / 2;
  for (const Duration time : times) {
    quotients += time.ps / count;
    remainders += time.ps % count;
  }
  return {.mean = {quotients + (remainders / count)},
          .min = times.front(),
          .median = percentile(50),
          .p95 = percentile(95),
          .max = times.back()};
}

Sweep::Sweep(GridSource source, NetworkKind network, Journal& journal)
    : source_(std::move(source)),
      network_(network),
      grid_(source_),
      journal_(journal),
      trials_(grid_.size()) {}

uint64_t Sweep::KeyOf(size_t point) const {
  try {
    return sim::HashPair(static_cast<uint64_t>(network_), HashDocument(grid_.DocumentAt(point)));
  } catch (const InputError& error) {
    return HashText(error.what());  // Its worker is refused in the same words.
  }
}

std::vector<size_t> Sweep::Resume(uint64_t attempt) {
  journal_.Load();
  std::vector<size_t> left;
  for (size_t point = 0; point < grid_.size(); ++point) {
    const uint64_t key = KeyOf(point);
    std::optional<Trial> trial = journal_.Find(key);
    if (!trial && attempt != 0) trial = journal_.Find(sim::HashPair(key, attempt));
    if (trial) {
      trials_[point] = std::move(*trial);
    } else {
      left.push_back(point);
    }
  }
  return left;
}

void Sweep::Run(const std::vector<size_t>& points, unsigned workers, uint64_t attempt) {
  // A worker keeps the first version of a plug-in that it loaded, whatever the file holds later.
  std::map<std::string, uint64_t> first_seen;
  const auto run = [&](size_t index) -> Trial {
    Trial trial =
        RunTrial([&] { return grid_.DocumentAt(points[index]); }, {.simulation = {.network = network_}});
    for (const auto& [path, hash] : trial.inputs) {
      if (first_seen.try_emplace(path, hash).first->second != hash)
        return {.complaint = path + " changed while the sweep ran"};
    }
    return trial;
  };
  RunTrials(workers, points.size(), run, [&](size_t index, Trial trial) {
    const uint64_t key = KeyOf(points[index]);
    if (trial.status == TrialStatus::kRan) {
      journal_.Add(key, trial);
    } else if (attempt != 0) {
      journal_.Add(sim::HashPair(key, attempt), trial);
    }
    trials_[points[index]] = std::move(trial);
  });
}

SweepResult Sweep::Finish() && {
  if (std::ranges::all_of(trials_, [](const Trial& trial) { return trial.status == TrialStatus::kRefused; }))
    throw InputError(trials_.front().complaint);
  SweepResult result{.name = grid_.name(), .keys = grid_.Keys(), .has_seeds = grid_.SeedCount() > 0};
  for (size_t point = 0; point < grid_.size(); ++point)
    result.points.push_back({grid_.ValuesAt(point), std::move(trials_[point])});
  const size_t seeds = std::max<size_t>(1, grid_.SeedCount());
  for (size_t first = 0; first < grid_.size(); first += seeds)
    result.rows.push_back(RowOf(result.points, first, seeds));
  return result;
}

}  // namespace hcclsim
