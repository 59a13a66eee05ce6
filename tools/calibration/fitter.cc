#include "tools/calibration/fitter.h"

#include <algorithm>
#include <cmath>

namespace hcclsim {
namespace {

constexpr double kLargeTolerance = 0.05;
constexpr double kSmallTolerance = 0.15;
// The most by which a time may miss its slopes, as a share of its tolerance.
constexpr double kSamePiece = 0.1;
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

using Responses = std::vector<Response*>;

std::vector<double> TimesAt(const Predictor& predictor, const Responses& responses, const Costs& costs,
                            Effort effort) {
  std::vector<Query> queries;
  queries.reserve(responses.size());
  for (const Response* response : responses) queries.push_back({response->measurement, effort, costs});
  return predictor.Predict(queries);
}

void SetDrifts(const Responses& responses, const std::vector<double>& full_times) {
  for (size_t i = 0; Response * response : responses) {
    response->drift *= full_times[i] / response->time;
    response->time = full_times[i++];
  }
}

Responses AllOf(Surrogate& surrogate) {
  Responses all;
  all.reserve(surrogate.responses.size());
  for (Response& response : surrogate.responses) all.push_back(&response);
  return all;
}

// Takes the slopes of some of the surrogate's responses, by finite differences.
void Linearize(const Predictor& predictor, const Surrogate& surrogate, const Responses& responses,
               const Selection& free) {
  std::vector<Query> queries;
  std::vector<std::pair<Response*, size_t>> targets;  // With the cost, for each query.
  for (const size_t cost : free) {
    Costs costs = surrogate.center;
    costs[cost] += kStep * (costs[cost] + surrogate.tunables[cost].offset);
    for (Response* response : responses) {
      if (!response->depends_on[cost]) continue;
      queries.push_back({response->measurement, Effort::kLeast, costs});
      targets.emplace_back(response, cost);
    }
  }
  const std::vector<double> times = predictor.Predict(queries);
  for (size_t i = 0; i < times.size(); ++i) {
    const auto [response, cost] = targets[i];
    response->slopes[cost] =
        ((times[i] * response->drift) - response->time) / (queries[i].costs[cost] - surrogate.center[cost]);
  }
}

// Makes the `probed` costs far larger than they are, and keeps the responses whose times change with them.
Responses Probe(const Predictor& predictor, const Surrogate& surrogate, const Responses& responses,
                const Selection& probed) {
  std::vector<Query> queries;
  for (const Response* response : responses) {
    Costs& costs = queries.emplace_back(Query{response->measurement, Effort::kLeast, surrogate.center}).costs;
    const double time = std::min(response->time * kProbe, kLongestProbe);
    const auto bytes = static_cast<double>(predictor.measurements()[response->measurement].bytes);
    for (const size_t cost : probed) {
      const Tunable& tunable = surrogate.tunables[cost];
      costs[cost] +=
          tunable.IsRatio() ? costs[cost] : time / (tunable.kind == Tunable::Kind::kRate ? bytes : 1);
    }
  }
  const std::vector<double> times = predictor.Predict(queries);
  Responses changed;
  for (size_t i = 0; i < times.size(); ++i) {
    if (times[i] != responses[i]->time) changed.push_back(responses[i]);
    if (probed.size() == 1 && !surrogate.tunables[probed[0]].IsRatio())
      responses[i]->floors[probed[0]] =
          std::max(times[i] - responses[i]->time, 0.0) / queries[i].costs[probed[0]];
  }
  return changed;
}

// Most sections of a profile, such as the NIC or another expansion mode, take one probe to rule out.
void FindFloors(const Predictor& predictor, Surrogate& surrogate, const Selection& free) {
  std::map<std::string, Selection> sections;
  for (const size_t cost : free) {
    const std::string& key = surrogate.tunables[cost].key;
    sections[key.substr(0, key.rfind('.'))].push_back(cost);
  }
  for (const auto& [name, costs] : sections) {
    const Responses touched = Probe(predictor, surrogate, AllOf(surrogate), costs);
    for (const size_t cost : costs) {
      for (Response* response : Probe(predictor, surrogate, touched, {cost}))
        response->depends_on[cost] = true;
    }
  }
}

}  // namespace

// One fit. It steps to the surrogate's minimum, and keeps the step if the simulator agrees that it is better.
class Fitter::Descent {
 public:
  Descent(const Fitter& fitter, const std::vector<size_t>& subset)
      : predictor_(fitter.predictor_), surrogate_{fitter.start_.tunables, fitter.start_.center} {
    for (const size_t index : subset) surrogate_.responses.push_back(fitter.start_.responses[index]);
    for (const size_t cost : fitter.free_) {
      if (std::ranges::any_of(surrogate_.responses,
                              [&](const Response& each) { return each.depends_on[cost]; }))
        free_.push_back(cost);
    }
  }

  Fit Run() {
    Fit fit{.used = free_};
    Descend(true);
    Linearize(predictor_, surrogate_, AllOf(surrogate_), free_);
    HoldUndetermined();
    // Large calls drift little, and cost the most to simulate.
    Responses small = AllOf(surrogate_);
    std::erase_if(small, [](const Response* each) { return each->tolerance == kLargeTolerance; });
    SetDrifts(small, TimesAt(predictor_, small, surrogate_.center, Effort::kFull));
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
    Surrogate next = surrogate_;
    next.center = costs;
    const std::vector<double> times = TimesAt(predictor_, AllOf(next), costs, Effort::kLeast);
    for (size_t i = 0; Response & response : next.responses) response.time = times[i++] * response.drift;
    return next;
  }

  // A response that foresaw its new time is still on the same linear piece, and keeps its slopes.
  void Accept(Surrogate next) {
    Responses stale;
    for (size_t i = 0; Response plane : surrogate_.responses) {
      Response& response = next.responses[i++];
      std::ranges::fill(plane.floors, 0);
      const double miss = std::log(surrogate_.TimeAt(plane, next.center) / response.time);
      if (std::abs(miss) > kSamePiece * response.tolerance) stale.push_back(&response);
    }
    Linearize(predictor_, next, stale, free_);
    surrogate_ = std::move(next);
  }

  // Puts back each cost that the data do not determine, unless its start is a value that they rule out.
  void HoldUndetermined() {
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

  const Predictor& predictor_;
  Surrogate surrogate_;
  Selection free_;
};

Fitter::Fitter(const Predictor& predictor, const std::vector<Tunable>& tunables, Selection free,
               const std::vector<double>& start_times)
    : predictor_(predictor), free_(std::move(free)), start_{tunables, StartOf(tunables)} {
  const std::vector<double> times = predictor.PredictAll(start_.center, Effort::kLeast);
  for (size_t i = 0; i < times.size(); ++i) {
    const Measurement& each = predictor.measurements()[i];
    start_.responses.push_back({.measurement = i,
                                .measured = each.times_us,
                                .tolerance = each.bytes >= kLargeMessage ? kLargeTolerance : kSmallTolerance,
                                .time = times[i],
                                .depends_on = std::vector<bool>(tunables.size()),
                                .slopes = Costs(tunables.size()),
                                .floors = Costs(tunables.size())});
  }
  FindFloors(predictor, start_, free_);
  SetDrifts(AllOf(start_), start_times);
  Linearize(predictor, start_, AllOf(start_), free_);
}

Fit Fitter::FitTo(const std::vector<size_t>& subset) const { return Descent(*this, subset).Run(); }

}  // namespace hcclsim
