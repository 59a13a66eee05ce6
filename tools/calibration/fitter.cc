#include "tools/calibration/fitter.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hcclsim {
namespace {

constexpr double kLargeTolerance = 0.05;
constexpr double kSmallTolerance = 0.15;
// Times this close, as a logarithm, count as the same.
constexpr double kSameTime = 0.005;
// Of a finite difference, as a share of the cost. Smaller ones see mostly the order of events change.
constexpr double kStep = 0.04;
// A probe makes one cost worth this many times the whole call.
constexpr double kProbe = 100;
constexpr double kLongestProbe = 1e6;
// The trust region, in spreads.
constexpr double kWidestRadius = 4;
constexpr double kLeastRadius = 0.05;
constexpr int kMaxRounds = 8;
// In units of the loss, where one measurement that is off by its tolerance costs 0.7.
constexpr double kLeastGain = 0.02;
constexpr double kMostLossOfHolding = 2;

bool IsSameTime(double a, double b) { return std::abs(std::log(a / b)) <= kSameTime; }

std::vector<size_t> Indices(size_t count) {
  std::vector<size_t> indices(count);
  std::iota(indices.begin(), indices.end(), size_t{0});
  return indices;
}

}  // namespace

// One fit. It steps to the surrogate's minimum, and keeps the step if the simulator agrees that it is better.
class Fitter::Descent {
 public:
  Descent(Fitter& fitter, const std::vector<size_t>& subset)
      : fitter_(fitter), subset_(subset), surrogate_{fitter.start_.tunables, fitter.start_.center} {
    for (const size_t index : subset) surrogate_.responses.push_back(fitter.start_.responses[index]);
    for (const size_t cost : fitter.free_) {
      if (std::ranges::any_of(subset, [&](size_t index) { return fitter.depends_on_[index][cost]; }))
        free_.push_back(cost);
    }
  }

  Fit Run() {
    Fit fit{.used = free_};
    Descend(true);
    HoldUndetermined();
    Descend(false);
    for (size_t i = 0; i < surrogate_.center.size(); ++i)
      fit.costs.push_back(surrogate_.tunables[i].Rounded(surrogate_.center[i]));
    fit.fitted = free_;
    return fit;
  }

 private:
  void Descend(bool past_floors) {
    double radius = past_floors ? kWidestRadius : 1;
    for (int round = 0; round < kMaxRounds && radius >= kLeastRadius; ++round) {
      const double loss = surrogate_.LossAt(surrogate_.center);
      const Costs costs = past_floors && radius > 1 ? surrogate_.MinimizedPastFloors(free_, radius)
                                                    : surrogate_.Minimized(surrogate_.center, free_, radius);
      const double hoped = loss - surrogate_.LossAt(costs);
      if (hoped < std::max(kLeastGain, loss * 1e-3)) return;
      Surrogate next = MovedTo(costs);
      const double gained = loss - next.LossAt(costs);
      if (gained > 0) Accept(std::move(next));
      if (gained < hoped / 4) radius /= 3;
    }
  }

  // With true times, and the old slopes.
  Surrogate MovedTo(const Costs& costs) const {
    std::vector<Query> queries;
    queries.reserve(subset_.size());
    for (const size_t index : subset_) queries.push_back({index, fitter_.efforts_[index], costs});
    Surrogate next = surrogate_;
    next.center = costs;
    for (size_t i = 0; const double time : fitter_.predictor_.Predict(queries))
      next.responses[i++].time = time;
    return next;
  }

  // A response that foresaw its new time is still on the same linear piece, and keeps its slopes.
  void Accept(Surrogate next) {
    std::vector<size_t> stale = Indices(subset_.size());
    std::erase_if(stale, [&](size_t i) {
      Response plane = surrogate_.responses[i];
      std::ranges::fill(plane.floors, 0);
      return IsSameTime(surrogate_.TimeAt(plane, next.center), next.responses[i].time);
    });
    surrogate_ = std::move(next);
    fitter_.Linearize(surrogate_, subset_, stale, free_);
  }

  // Puts back each cost that the data do not determine, unless its start is a value that they rule out.
  void HoldUndetermined() {
    fitter_.Linearize(surrogate_, subset_, Indices(subset_.size()), free_);
    const auto [order, determined] = surrogate_.Rank(free_);
    for (size_t place = order.size(); place-- > 0;) {
      const bool is_too_many = free_.size() > kMaxFitted;
      if (place < determined && !is_too_many) break;
      const size_t index = order[place];
      Selection others = free_;
      std::erase(others, index);
      Costs costs = surrogate_.center;
      costs[index] = surrogate_.tunables[index].start;
      if (costs != surrogate_.center) {
        Surrogate next = MovedTo(surrogate_.Minimized(costs, others, 1));
        const double loss = surrogate_.LossAt(surrogate_.center);
        if (next.LossAt(next.center) > loss + std::max(kMostLossOfHolding, loss * 0.01) && !is_too_many)
          continue;
        Accept(std::move(next));
      }
      free_ = others;
    }
  }

  Fitter& fitter_;
  const std::vector<size_t>& subset_;
  Surrogate surrogate_;
  Selection free_;
};

Fitter::Fitter(const Predictor& predictor, const std::vector<Tunable>& tunables, Selection free,
               const std::vector<double>& start_times)
    : predictor_(predictor), free_(std::move(free)), start_{tunables, StartOf(tunables)} {
  for (const Measurement& each : predictor.measurements()) {
    start_.responses.push_back({.measured = each.times_us,
                                .tolerance = each.bytes >= kLargeMessage ? kLargeTolerance : kSmallTolerance,
                                .slopes = Costs(tunables.size()),
                                .floors = Costs(tunables.size())});
  }
  ChooseEfforts(start_times);
  FindFloors();
  const std::vector<size_t> all = Indices(start_times.size());
  Linearize(start_, all, all, free_);
}

Fit Fitter::FitTo(const std::vector<size_t>& subset) { return Descent(*this, subset).Run(); }

void Fitter::ChooseEfforts(const std::vector<double>& start_times) {
  efforts_.assign(start_times.size(), Effort::kFull);
  for (size_t i = 0; i < start_times.size(); ++i) start_.responses[i].time = start_times[i];
  for (const Effort effort : {Effort::kLeast, Effort::kSome}) {
    std::vector<Query> queries;
    for (size_t i = 0; i < efforts_.size(); ++i) {
      if (efforts_[i] == Effort::kFull) queries.push_back({i, effort, start_.center});
    }
    for (size_t next = 0; const double time : predictor_.Predict(queries)) {
      const size_t index = queries[next++].measurement;
      if (!IsSameTime(time, start_times[index])) continue;
      efforts_[index] = effort;
      start_.responses[index].time = time;
    }
  }
}

void Fitter::FindFloors() {
  depends_on_.assign(efforts_.size(), std::vector<bool>(start_.center.size()));
  for (const size_t cost : free_) {
    const Tunable& tunable = start_.tunables[cost];
    std::vector<Query> queries;
    for (size_t i = 0; i < efforts_.size(); ++i) {
      const double time = start_.responses[i].time;
      const double large = tunable.kind == Tunable::Kind::kRate
                               ? time * kProbe / static_cast<double>(predictor_.measurements()[i].bytes)
                               : std::min(time * kProbe, kLongestProbe);
      queries.push_back({i, efforts_[i], start_.center});
      queries.back().costs[cost] = tunable.IsRatio() ? tunable.start * 2 : tunable.start + large;
    }
    for (size_t i = 0; const double time : predictor_.Predict(queries)) {
      Response& response = start_.responses[i];
      depends_on_[i][cost] = time != response.time;
      if (!tunable.IsRatio())
        response.floors[cost] = std::max(time - response.time, 0.0) / queries[i].costs[cost];
      ++i;
    }
  }
}

void Fitter::Linearize(Surrogate& surrogate, const std::vector<size_t>& subset,
                       const std::vector<size_t>& positions, const Selection& free) {
  std::vector<Query> queries;
  std::vector<std::pair<size_t, size_t>> targets;  // A position and a cost, for each query.
  for (const size_t cost : free) {
    Costs costs = surrogate.center;
    costs[cost] += kStep * (costs[cost] + surrogate.tunables[cost].offset);
    for (const size_t position : positions) {
      if (!depends_on_[subset[position]][cost]) continue;
      queries.push_back({subset[position], efforts_[subset[position]], costs});
      targets.emplace_back(position, cost);
    }
  }
  const std::vector<double> times = predictor_.Predict(queries);
  for (size_t i = 0; i < times.size(); ++i) {
    const auto [position, cost] = targets[i];
    Response& response = surrogate.responses[position];
    response.slopes[cost] = (times[i] - response.time) / (queries[i].costs[cost] - surrogate.center[cost]);
  }
}

}  // namespace hcclsim
