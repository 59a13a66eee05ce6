#include "tools/calibration/surrogate.h"

#include <algorithm>
#include <cmath>
#include <unsupported/Eigen/LevenbergMarquardt>

namespace hcclsim {
namespace {

using Eigen::Index;

constexpr Index kMaxEvaluations = 60;
// The error, as a logarithm, past which a timing counts more and more as an outlier.
constexpr double kKnee = 0.15;
// Less than the loss of one timing that is off by twice its tolerance is no sign of another mechanism.
constexpr double kLeastGainOfAFloor = 2;
// A cost is determined if errors the size of the tolerance leave it known to within this factor, as a
// logarithm.
constexpr double kMostUncertainty = 0.5;

// A residual whose square is the Cauchy loss of `deviation`, and its derivative.
std::pair<double, double> Robust(double deviation, double knee = 1) {
  const double ratio = deviation / knee;
  if (std::abs(ratio) < 1e-6) return {deviation, 1};
  const double residual = std::copysign(knee * std::sqrt(std::log1p(ratio * ratio)), deviation);
  return {residual, deviation / (1 + (ratio * ratio)) / residual};
}

double LogOf(const Tunable& tunable, double cost) { return std::log(cost + tunable.offset); }

double DistanceFromStart(const Tunable& tunable, double cost) {
  return (LogOf(tunable, cost) - LogOf(tunable, tunable.start)) / tunable.spread;
}

struct Estimate {
  double time = 0;
  enum : uint8_t { kPlane, kFloor, kNothing } set_by = kPlane;
  size_t floor = 0;

  double Slope(const Response& response, size_t cost) const {
    if (set_by == kPlane) return response.slopes[cost];
    return set_by == kFloor && floor == cost ? response.floors[cost] : 0;
  }
};

Estimate EstimateOf(const Response& response, const Costs& center, const Costs& costs) {
  Estimate estimate{response.time};
  for (size_t i = 0; i < costs.size(); ++i) estimate.time += response.slopes[i] * (costs[i] - center[i]);
  if (const double least = response.time * 1e-3; estimate.time < least)
    estimate = {least, Estimate::kNothing};
  for (size_t i = 0; i < costs.size(); ++i) {
    const double floor = response.floors[i] * costs[i];
    const bool holds_at_center = response.floors[i] * center[i] <= response.time;
    if (floor > estimate.time && holds_at_center) estimate = {floor, Estimate::kFloor, i};
  }
  return estimate;
}

Index CountOfTimings(const Surrogate& surrogate) {
  size_t count = 0;
  for (const Response& response : surrogate.responses) count += response.measured.size();
  return static_cast<Index>(count);
}

// The least-squares problem, for Eigen. Its optimiser has no bounds, so each variable is an angle whose sine
// sweeps the range that a cost may take.
class Problem : public Eigen::DenseFunctor<double> {
 public:
  Problem(const Surrogate& surrogate, Costs from, const Selection& free, double radius)
      : DenseFunctor(static_cast<int>(free.size()),
                     static_cast<int>(CountOfTimings(surrogate) + std::ssize(free))),
        surrogate_(surrogate),
        from_(std::move(from)) {
    for (const size_t index : free) {
      const Tunable& tunable = surrogate.tunables[index];
      const double start = LogOf(tunable, from_[index]);
      const double low = std::max(start - (radius * tunable.spread), LogOf(tunable, tunable.least));
      const double high = std::min(start + (radius * tunable.spread), LogOf(tunable, tunable.most));
      variables_.push_back({index, &tunable, (low + high) / 2, (high - low) / 2});
    }
  }

  InputType Start() const {
    InputType angles(inputs());
    for (Index i = 0; const Variable& each : variables_) {
      const double sine = (LogOf(*each.tunable, from_[each.index]) - each.middle) / each.reach;
      angles[i++] = std::asin(std::clamp(sine, -0.995, 0.995));  // At the very ends, nothing would move.
    }
    return angles;
  }

  Costs CostsAt(const InputType& angles) const {
    Costs costs = from_;
    for (Index i = 0; const Variable& each : variables_) {
      const double cost = std::exp(each.middle + (each.reach * std::sin(angles[i++]))) - each.tunable->offset;
      costs[each.index] = std::clamp(cost, each.tunable->least, each.tunable->most);
    }
    return costs;
  }

  int operator()(const InputType& angles, ValueType& residuals) const {
    const Costs costs = CostsAt(angles);
    Index row = 0;
    for (const Response& response : surrogate_.responses) {
      const double time = surrogate_.TimeAt(response, costs);
      for (const double measured : response.measured)
        residuals[row++] =
            Robust(std::log(time / measured) / response.tolerance, kKnee / response.tolerance).first;
    }
    for (const Variable& each : variables_)
      residuals[row++] = Robust(DistanceFromStart(*each.tunable, costs[each.index])).first;
    return 0;
  }

  // NOLINTNEXTLINE(readability-identifier-naming): Eigen calls it so.
  int df(const InputType& angles, JacobianType& jacobian) const {
    const Costs costs = CostsAt(angles);
    jacobian.setZero();
    Index row = 0;
    for (const Response& response : surrogate_.responses) {
      const Estimate estimate = EstimateOf(response, surrogate_.center, costs);
      for (const double measured : response.measured) {
        const double deviation = std::log(estimate.time / measured) / response.tolerance;
        const double weight =
            Robust(deviation, kKnee / response.tolerance).second / response.tolerance / estimate.time;
        for (Index i = 0; const Variable& each : variables_)
          jacobian(row, i++) =
              weight * estimate.Slope(response, each.index) * (costs[each.index] + each.tunable->offset);
        ++row;
      }
    }
    for (Index i = 0; const Variable& each : variables_) {
      jacobian(row++, i) =
          Robust(DistanceFromStart(*each.tunable, costs[each.index])).second / each.tunable->spread;
      jacobian.col(i) *= each.reach * std::cos(angles[i]);
      ++i;
    }
    return 0;
  }

 private:
  struct Variable {
    size_t index;
    const Tunable* tunable;
    double middle;  // Of the range of its logarithm.
    double reach;
  };

  const Surrogate& surrogate_;
  Costs from_;
  std::vector<Variable> variables_;
};

// The cost at which its floor reaches the fastest tenth of the measurements that it is hidden from, or 0.
double WhereFloorBinds(const Surrogate& surrogate, size_t index) {
  std::vector<double> costs;
  for (const Response& response : surrogate.responses) {
    if (response.slopes[index] < response.floors[index] / 2)
      costs.push_back(response.measured[0] / response.floors[index]);
  }
  std::ranges::sort(costs);
  return costs.empty() ? 0 : std::min(costs[costs.size() / 10], surrogate.tunables[index].most);
}

}  // namespace

double Surrogate::TimeAt(const Response& response, const Costs& costs) const {
  return EstimateOf(response, center, costs).time;
}

double Surrogate::LossAt(const Costs& costs) const {
  double loss = 0;
  const auto add = [&](double deviation, double knee = 1) {
    loss += std::pow(Robust(deviation, knee).first, 2);
  };
  for (const Response& response : responses) {
    const double time = TimeAt(response, costs);
    for (const double measured : response.measured)
      add(std::log(time / measured) / response.tolerance, kKnee / response.tolerance);
  }
  for (size_t i = 0; i < costs.size(); ++i) add(DistanceFromStart(tunables[i], costs[i]));
  return loss;
}

Costs Surrogate::Minimized(const Costs& from, const Selection& free, double radius) const {
  if (free.empty()) return from;
  Problem problem(*this, from, free, radius);
  Eigen::VectorXd angles = problem.Start();
  Eigen::LevenbergMarquardt<Problem> optimiser(problem);
  optimiser.setMaxfev(kMaxEvaluations);
  optimiser.setFtol(1e-5);
  optimiser.setExternalScaling(true);
  optimiser.diag().setOnes(problem.inputs());
  optimiser.minimize(angles);
  return problem.CostsAt(angles);
}

Costs Surrogate::MinimizedPastFloors(const Selection& free, double radius) const {
  Costs best = Minimized(center, free, radius);
  Costs origin = center;
  for (const size_t index : free) {
    Costs from = origin;
    from[index] = WhereFloorBinds(*this, index);
    if (from[index] <= center[index]) continue;
    const Costs other = Minimized(from, free, radius);
    if (LossAt(other) > LossAt(best) - kLeastGainOfAFloor) continue;
    best = other;
    origin[index] = best[index];
  }
  return best;
}

Surrogate::Ranking Surrogate::Rank(const Selection& free) const {
  if (free.empty()) return {};
  Eigen::MatrixXd effects =
      Eigen::MatrixXd::Zero(std::max(std::ssize(responses), std::ssize(free)), std::ssize(free));
  for (Index row = 0; const Response& response : responses) {
    const double weight = std::sqrt(std::ssize(response.measured)) / response.tolerance / response.time;
    for (Index column = 0; const size_t index : free) {
      const Tunable& tunable = tunables[index];
      // Between a rate and an efficiency that do the same, the rate wins.
      const double step =
          tunable.IsRatio() ? center[index] * 0.8 : std::max(center[index], tunable.start) + tunable.offset;
      effects(row, column++) = weight * response.slopes[index] * step;
    }
    ++row;
  }
  const Eigen::ColPivHouseholderQR<Eigen::MatrixXd> factors(effects);
  Ranking ranking;
  for (Index i = 0; i < effects.cols(); ++i) {
    ranking.order.push_back(free[static_cast<size_t>(factors.colsPermutation().indices()[i])]);
    if (std::abs(factors.matrixR()(i, i)) * kMostUncertainty >= 1) ++ranking.determined;
  }
  return ranking;
}

}  // namespace hcclsim
