#include "tools/study/trial.h"

#include <algorithm>
#include <new>
#include <utility>

#include "models/topology/fabric_parts.h"
#include "models/topology/topology.h"
#include "tools/scenario/scenario_reader.h"
#include "tools/scenario/text_file.h"
#include "tools/study/courier.h"
#include "tools/study/fingerprint.h"
#include "tools/study/progress_bar.h"
#include "tools/study/worker_pool.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

Trial Simulate(const Field& document, const RunOptions& options) {
  Trial trial{.status = TrialStatus::kRan};
  const FileWatch watch([&](const std::string& path, std::string_view text) {
    if (std::ranges::count(trial.inputs, path, &TrialInput::path) == 0)
      trial.inputs.push_back({path, HashText(text)});
  });
  const Scenario scenario = ReadScenario(document);
  // SimGrid opens this one itself.
  if (const std::string& file = scenario.cluster.fabric.platform_file; !file.empty())
    trial.inputs.push_back({file, HashFile(file).value_or(0)});
  trial.warnings = scenario.warnings;
  trial.result = RunScenario(scenario, options);
  const FabricParts parts = CountFabricParts(Topology(scenario.cluster).graph());
  trial.switches = parts.switches;
  trial.ports = parts.ports;
  return trial;
}

}  // namespace

std::string Trial::Problem() const {
  if (status != TrialStatus::kRan) return complaint;
  return result.passed ? "" : Title(result.errors.front()) + ": " + result.errors.front().message;
}

std::vector<std::string_view> Trial::Algorithms() const {
  std::vector<std::string_view> names;
  for (const OpResult& op : result.ops) {
    if (!op.algorithm.empty() && std::ranges::count(names, op.algorithm) == 0)
      names.emplace_back(op.algorithm);
  }
  return names;
}

Trial RunTrial(const std::function<Field()>& document, const RunOptions& options) {
  try {
    return Simulate(document(), options);
  } catch (const InputError& error) {
    return {.status = TrialStatus::kRefused, .complaint = error.what()};
  } catch (const std::bad_alloc&) {
    return {.complaint = "this machine ran out of memory"};
  }
}

sim::Message Pack(Trial trial) {
  Courier courier{.packs = true};
  courier(trial);
  return std::move(courier.message);
}

Trial UnpackTrial(sim::Message message) {
  Trial trial;
  Courier{.message = std::move(message)}(trial);
  return trial;
}

void RunTrials(unsigned workers, size_t count, const std::function<Trial(size_t)>& run,
               const std::function<void(size_t, Trial)>& done) {
  ProgressBar progress(count);
  const auto end = [&](size_t index, Trial trial) {
    done(index, std::move(trial));
    progress.Advance();
  };
  RunInWorkers(
      workers,
      {.size = count,
       .work = [&](size_t index) { return Pack(run(index)); },
       .done = [&](size_t index, sim::Message answer) { end(index, UnpackTrial(std::move(answer))); },
       .failed = [&](size_t index, const std::string& cause) { end(index, {.complaint = cause}); }});
}

}  // namespace hcclsim
