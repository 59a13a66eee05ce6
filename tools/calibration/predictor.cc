#include "tools/calibration/predictor.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/scenario/scenario_reader.h"
#include "tools/study/perf.h"
#include "tools/study/worker_pool.h"

namespace hcclsim {
namespace {

constexpr size_t kQueriesPerPiece = 8;
// A profile may give a call no time at all, and the fit takes logarithms.
constexpr double kLeastTime = 1e-6;

Scenario ScenarioFor(const Field& chip, const Measurement& measurement) {
  const Conditions& conditions = measurement.conditions;
  const std::string yaml =
      fmt::format("{{servers: {}, devices_per_server: {}, workload: [{{op: {}, dtype: {}, count: 1}}]}}",
                  conditions.servers, conditions.ranks / conditions.servers, Name(conditions.op),
                  Name(conditions.data_type));
  Field document = Field::ParseInline(yaml, measurement.place).With("chip", chip);
  for (const auto& [name, value] : conditions.env)
    document = document.With("env." + name, Field::Literal(value, measurement.place));
  Scenario scenario = ReadScenario(document);
  scenario.settings.exec_timeout_seconds = 0;  // The fit tries costs that no machine has.
  return scenario;
}

}  // namespace

Predictor::Predictor(const Field& chip, std::vector<Measurement> measurements, uint32_t workers)
    : measurements_(std::move(measurements)), workers_(workers) {
  for (const Measurement& each : measurements_) {
    if (!scenarios_.contains(each.conditions)) scenarios_.emplace(each.conditions, ScenarioFor(chip, each));
  }
}

double Predictor::Simulate(const Query& query) const {
  const Measurement& measurement = measurements_[query.measurement];
  const Conditions& conditions = measurement.conditions;
  Scenario scenario = scenarios_.at(conditions);
  scenario.cluster.chip = WithCosts(scenario.cluster.chip, query.costs);

  PerfOptions options{.sizes = {.min = measurement.bytes, .max = measurement.bytes, .step = 1},
                      .simulation = {.host_time = !conditions.device_time}};
  if (!measurement.size_is_exact) options.sizes = Aligned(options.sizes, conditions.op, conditions.ranks);
  if (query.effort == Effort::kLeast) {
    // The host runs ahead of the device only from the second call on.
    options.warmup_iterations = conditions.device_time ? 0 : 1;
    options.iterations = 1;
  }
  const Result result = RunPerf(scenario, options, [](hccl::Bytes, const OpResult&) {});
  if (!result.time) throw InputError(fmt::format("{}: {}", measurement.place, result.errors.at(0).message));
  return std::max(result.ops.at(0).time->InMicroseconds(), kLeastTime);
}

std::vector<double> Predictor::Predict(const std::vector<Query>& queries) const {
  std::vector<double> times(queries.size());
  const auto first_of = [&](size_t piece) { return std::min(piece * kQueriesPerPiece, queries.size()); };
  std::map<size_t, std::string> errors;
  RunInWorkers(workers_, {.size = (queries.size() + kQueriesPerPiece - 1) / kQueriesPerPiece,
                          .work =
                              [&](size_t piece) {
                                sim::Message answer;
                                for (size_t i = first_of(piece); i < first_of(piece + 1); ++i)
                                  answer.Put(Simulate(queries[i]));
                                return answer;
                              },
                          .done =
                              [&](size_t piece, sim::Message answer) {
                                for (size_t i = first_of(piece); !answer.AtEnd(); ++i)
                                  times[i] = answer.Take<double>();
                              },
                          .failed = [&](size_t piece, const std::string& cause) { errors[piece] = cause; }});
  if (!errors.empty()) throw InputError(errors.begin()->second);
  return times;
}

std::vector<double> Predictor::PredictAll(const Costs& costs, Effort effort) const {
  std::vector<Query> queries;
  queries.reserve(measurements_.size());
  for (size_t index = 0; index < measurements_.size(); ++index) queries.push_back({index, effort, costs});
  return Predict(queries);
}

}  // namespace hcclsim
