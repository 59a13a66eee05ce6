#include "tools/study/perf.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "hccl_core/algorithms/catalog.h"
#include "sim/random.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

using hccl::Bytes;

// Runs one step at one size after another, each in a simulation of its own.
class Sweep {
 public:
  Sweep(const Scenario& scenario, const PerfOptions& options)
      : scenario_(scenario), options_(options), step_(scenario.steps.at(0)) {}

  void SetSize(Bytes size) { step_ = AtSize(step_, size); }

  // Its one op describes one iteration: from the last rank leaving the warm-up to the last rank finishing.
  Result Time() {
    Result result = Run({options_.warmup_iterations, options_.iterations});
    OpResult op = result.ops.back();
    op.repeat = 1;
    if (result.time) {
      const OpResult& warmup = result.ops.front();
      const Duration start = options_.warmup_iterations == 0 ? Duration{} : *warmup.start + *warmup.time;
      op.time =
          Duration{((*op.start + *op.time - start).ps + (options_.iterations / 2)) / options_.iterations};
      op.start = Duration{};
      op.algorithm_bandwidth = {op.time->ps == 0 ? 0 : static_cast<double>(op.bytes) / op.time->InSeconds()};
      op.bus_bandwidth = op.algorithm_bandwidth * BusFactor(step_.calls[0]->op, step_.callers.size());
    }
    result.ops = {op};
    return result;
  }

  // Proves two calls in a row, which meet in the staging buffers, and adds what is wrong to `errors`.
  std::string_view Check(std::vector<Failure>& errors) {
    const Result result =
        Run({std::min(2U, options_.warmup_iterations + options_.iterations)}, /*prove=*/true);
    errors.insert(errors.end(), result.errors.begin(), result.errors.end());
    if (!errors.empty()) return kCheckFailed;
    const hccl::Call& call = *step_.calls[0];
    const hccl::Program* program =
        call.catalog && call.algorithm.size() == 1 ? call.catalog->FindProgram(call.algorithm[0]) : nullptr;
    return program == nullptr || program->promises_result ? kCheckPassed : kNotChecked;
  }

 private:
  Result Run(std::initializer_list<uint32_t> repeats, bool prove = false) {
    scenario_.steps.clear();
    for (const uint32_t repeat : repeats) {
      if (repeat != 0) scenario_.steps.emplace_back(step_).repeat = repeat;
    }
    return RunScenario(scenario_, {.simulation = options_.simulation, .prove = prove});
  }

  Scenario scenario_;
  PerfOptions options_;
  Step step_;
};

void Append(Result& total, const Result& next) {
  total.time =
      next.time ? std::optional(std::min(*total.time + *next.time, Duration::Never())) : std::nullopt;
  total.transfers += next.transfers;
  total.tasks += next.tasks;
  total.digest = sim::HashPair(total.digest, next.digest);
  total.trust.Include(next.trust);
  total.ops.push_back(next.ops[0]);
  total.errors.insert(total.errors.end(), next.errors.begin(), next.errors.end());
}

}  // namespace

hccl::Op ReadBenchmarkOp(const Field& field) {
  std::string name = LowerCase(field.Text());
  if (name.ends_with("_test")) name.resize(name.size() - std::string_view("_test").size());
  const Words collectives = Words(hccl::kOpNames).first(static_cast<size_t>(hccl::Op::kSend));
  return Field::Literal(name, field.Place()).Choice<hccl::Op>(collectives);
}

Step AtSize(Step step, Bytes size) {
  const auto ranks = static_cast<hccl::RankId>(step.callers.size());
  step.calls = {std::make_shared<const hccl::Call>(Resized(*step.calls[0], size, ranks))};
  const hccl::BufferSizes buffers = BuffersOf(*step.calls[0], 0, ranks);
  step.bytes = std::max(buffers.input, buffers.output);
  return step;
}

Result RunPerf(const Scenario& scenario, const PerfOptions& options,
               const std::function<void(Bytes, const OpResult&)>& on_size) {
  Sweep sweep(scenario, options);
  std::optional<Result> total;
  for (const Bytes size : SizesOf(options.sizes)) {
    sweep.SetSize(size);
    Result result = sweep.Time();
    result.ops[0].check = result.time && options.check ? sweep.Check(result.errors) : kNotChecked;
    for (Failure& error : result.errors) error.message = fmt::format("at {} bytes: {}", size, error.message);
    if (total) {
      Append(*total, result);
    } else {
      total = result;
    }
    if (!result.time) break;
    on_size(size, result.ops[0]);
  }
  total->passed = total->errors.empty();
  return *total;
}

}  // namespace hcclsim
