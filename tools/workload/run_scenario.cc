#include "tools/workload/run_scenario.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "hccl_core/algorithms/catalog.h"
#include "hccl_core/types/errors.h"
#include "sim/engine.h"
#include "tools/analyze/attribution.h"
#include "tools/check/data_check.h"
#include "tools/check/prover.h"
#include "tools/check/rounding_check.h"
#include "tools/report/trace_writer.h"
#include "tools/workload/communicator_plan.h"
#include "tools/workload/expectation.h"

namespace hcclsim {
namespace {

using hccl::Op;

// The key of a step that HCCL's refusal speaks of, which may be on a line of its own.
std::string_view KeyAtFault(std::string_view message) {
  for (const auto& [words, key] : {std::pair("algorithm", "algorithm"), std::pair("levels", "algorithm"),
                                   std::pair("in place", "in_place"), std::pair("data type", "dtype"),
                                   std::pair("reduction", "reduce")}) {
    if (message.find(words) != std::string_view::npos) return key;
  }
  return "";
}

void EnqueueStep(const Scenario& scenario, Label label, const CommunicatorPlan& plan,
                 const std::vector<CommunicatorId>& communicators, Simulation& simulation) {
  const Step& step = scenario.steps[label];
  const std::vector<hccl::RankId>& ranks = scenario.groups[step.group].ranks;
  try {
    for (size_t call = 0; call < step.callers.size() * step.repeat; ++call) {
      const size_t caller = call % step.callers.size();
      const Submission where{.rank = ranks[step.callers[caller]], .stream = step.stream, .label = label};
      if (step.calls.empty()) {
        simulation.EnqueueCompute(where, step.compute_time);
      } else {
        simulation.Enqueue(where, communicators[plan.CommunicatorOf(label, call)], step.CallOf(caller));
      }
    }
  } catch (const hccl::HcclException& error) {
    scenario.document.Nearest(fmt::format("workload.{}.{}", label, KeyAtFault(error.what())))
        .Fail(error.what());
  }
}

// The observers that judge a run.
class Checks {
 public:
  Checks(const Scenario& scenario, const RunOptions& options, std::vector<Observer*>& observers) {
    if (options.prove) observers.push_back(&prover_.emplace());
    if (!options.data) return;
    observers.insert(observers.end(), {&data_.emplace(), &rounding_.emplace(scenario.cluster.seed)});
    for (Label label = 0; label < scenario.steps.size(); ++label)
      rounding_->SetInputs(label, scenario.steps[label].values);
  }

  void Conclude(std::vector<Failure>& failures) {
    const auto add = [&](const std::vector<Failure>& more) {
      failures.insert(failures.end(), more.begin(), more.end());
    };
    if (prover_) add((proof_ = prover_->Finish()).failures);
    if (data_) add(data_->failures().empty() ? rounding_->failures() : data_->failures());
  }

  void Annotate(Label label, OpResult& op) {
    if (prover_) op.unordered_reductions = proof_.unordered_reductions[label];
    if (rounding_) op.rounding = rounding_->RoundingOf(label);
  }

 private:
  std::optional<Prover> prover_;
  std::optional<DataCheck> data_;
  std::optional<RoundingCheck> rounding_;
  Proof proof_;
};

Outcome Simulate(const Scenario& scenario, const RunOptions& options, const std::vector<Observer*>& observers,
                 std::shared_ptr<const Why>& why) {
  std::optional<TraceWriter> trace;
  Simulation simulation(scenario.cluster, scenario.settings, options.simulation);

  const CommunicatorPlan plan(scenario);
  std::vector<CommunicatorId> communicators;
  std::vector<std::string> names;
  for (const auto& [group, name] : plan.communicators()) {
    communicators.push_back(simulation.AddCommunicator(name, scenario.groups[group].ranks));
    names.push_back(name);
  }
  if (options.trace != nullptr) simulation.Observe(trace.emplace(*options.trace, names));
  std::optional<Attribution> attribution;
  if (options.why) attribution.emplace(scenario, simulation);
  for (Observer* observer : observers) simulation.Observe(*observer);
  for (Label label = 0; label < scenario.steps.size(); ++label)
    EnqueueStep(scenario, label, plan, communicators, simulation);

  Outcome outcome = simulation.Run();
  if (trace) trace->Finish();
  if (attribution && outcome.failures.empty()) why = std::make_shared<Why>(attribution->Explain(outcome));
  return outcome;
}

Outcome SimulateOrRefuse(const Scenario& scenario, const RunOptions& options,
                         const std::vector<Observer*>& observers, std::shared_ptr<const Why>& why) {
  if (scenario.steps.empty()) {
    scenario.document["workload"].Fail(
        "nothing to run; expected steps such as {op: all_reduce, bytes: 256MiB}");
  }
  try {
    return Simulate(scenario, options, observers, why);
  } catch (const SpecError& error) {
    scenario.document.Nearest(error.key()).Fail(error.what());
  } catch (const hccl::HcclException& error) {
    scenario.document["workload"].Fail(error.what());
  } catch (const sim::Unsupported& error) {
    throw InputError(fmt::format("{}: {}", scenario.document.source_name(), error.what()));
  }
}

bool PromisesResults(const Step& step) {
  const hccl::Program* program = step.calls.empty() ? nullptr : hccl::ProgramOf(*step.calls[0]);
  return program == nullptr || program->promises_result;
}

OpResult Summarize(const Scenario& scenario, const Step& step, const Span& span, bool finished) {
  const RankGroup& group = scenario.groups[step.group];
  OpResult op{.op = std::string(step.OpName()),
              .name = step.name,
              .group = group.name,
              .repeat = step.repeat,
              .bytes = step.bytes,
              .algorithm = span.algorithm,
              .reason = span.reason};
  if (!finished) return op;
  op.start = span.start;
  op.time = span.end - span.start;
  if (step.bytes > 0 && op.time > Duration{}) {
    op.algorithm_bandwidth = {static_cast<double>(step.bytes) * step.repeat / op.time->InSeconds()};
    op.bus_bandwidth = op.algorithm_bandwidth * BusFactor(step.calls[0]->op, group.ranks.size());
  }
  return op;
}

}  // namespace

double BusFactor(Op op, size_t ranks) {
  const double others = static_cast<double>(ranks - 1) / static_cast<double>(ranks);
  if (op == Op::kAllReduce) return 2 * others;
  return op == Op::kBroadcast || op == Op::kReduce || hccl::IsPointToPoint(op) ? 1 : others;
}

Result RunScenario(const Scenario& scenario, const RunOptions& options,
                   const std::vector<Observer*>& observers) {
  std::shared_ptr<const Why> why;
  std::vector<Observer*> listeners = observers;
  Checks checks(scenario, options, listeners);
  Outcome outcome = SimulateOrRefuse(scenario, options, listeners, why);
  checks.Conclude(outcome.failures);
  const bool finished = outcome.failures.empty();
  Result result{.name = scenario.name,
                .chip = scenario.cluster.chip.name,
                .ranks = static_cast<hccl::RankId>(scenario.cluster.ranks.size()),
                .time = finished ? std::optional(outcome.time) : std::nullopt,
                .transfers = outcome.transfers,
                .tasks = outcome.tasks,
                .digest = outcome.digest,
                .variables_without_effect = scenario.settings.without_effect,
                .errors = outcome.failures,
                .proved = options.prove ? std::optional(finished) : std::nullopt,
                .promises_results = std::ranges::all_of(scenario.steps, PromisesResults),
                .has_expectation = scenario.expectation.has_value(),
                .passed = finished,
                .trust = TrustIn(scenario, options.simulation.host_time)};
  if (finished) result.why = why;
  outcome.spans.resize(scenario.steps.size());
  for (Label label = 0; label < scenario.steps.size(); ++label) {
    result.ops.push_back(Summarize(scenario, scenario.steps[label], outcome.spans[label], finished));
    if (finished) checks.Annotate(label, result.ops.back());
  }
  if (scenario.expectation) {
    const std::optional<Failure> miss = MissedExpectation(*scenario.expectation, outcome);
    result.passed = !miss;
    if (miss) result.errors.push_back(*miss);
  }
  return result;
}

}  // namespace hcclsim
