#include "tools/study/knobs.h"

#include <algorithm>
#include <set>

#include "hccl_core/config/environment.h"
#include "hccl_core/types/capabilities.h"
#include "tools/scenario/quantity.h"
#include "tools/workload/communicator_plan.h"

namespace hcclsim {
namespace {

constexpr size_t kBuffer = 0;
constexpr size_t kQueuePairs = 1;
constexpr size_t kFirstAlgorithm = 2;

// HCCL_ALGO's keys. An op takes the first that its name starts with.
constexpr auto kOpKeys = std::to_array<std::string_view>(
    {"allreduce", "allgather", "reducescatter", "alltoall", "broadcast", "reduce", "scatter"});

std::vector<std::string> LowerLevels(std::string_view op) {
  if (op == "alltoall")
    return {"", "level0:NA;level1:pairwise", "level0:fullmesh;level1:pairwise", "level0:NA;level1:pipeline"};
  std::vector<std::string> levels = {""};
  for (const char* name : {"ring", "H-D_R", "NHR", "NB", "pipeline", "AHC"})
    levels.push_back(std::string("level0:NA;level1:") + name);
  return levels;
}

hccl::Bytes MostCommunicators(const Scenario& scenario) {
  std::vector<hccl::Bytes> counts(scenario.cluster.ranks.size());
  const CommunicatorPlan plan(scenario);
  for (const auto& communicator : plan.communicators()) {
    for (const hccl::RankId rank : scenario.groups[communicator.group].ranks) ++counts[rank];
  }
  return std::ranges::max(counts);
}

}  // namespace

Knobs::Knobs(const Scenario& scenario) {
  const hccl::DevType chip = scenario.cluster.chip.family;
  const hccl::Settings usual;
  knobs_ = {{.positions = {std::to_string(usual.buffer_size / hccl::kMiB)}},
            {.positions = {std::to_string(usual.queue_pairs)}}};
  if (hccl::CapabilitiesOf(chip).staged) {
    buffers_per_device_ = 2 * MostCommunicators(scenario);
    for (int size = 16; size <= 8192; size *= 2) knobs_[kBuffer].positions.push_back(std::to_string(size));
  }
  const std::vector<hccl::EnvironmentVariable> two_pairs = {{std::string(kTunedVariables[2]), "2"}};
  const bool has_network = std::ranges::max(scenario.cluster.ranks, {}, &Placement::server).server > 0 ||
                           scenario.settings.intra_roce;
  if (has_network && hccl::ParseSettings(two_pairs, chip).without_effect.empty()) {
    for (int pairs = 2; pairs <= 32; pairs *= 2)
      knobs_[kQueuePairs].positions.push_back(std::to_string(pairs));
  }
  AddAlgorithmKnobs(scenario);
}

void Knobs::AddAlgorithmKnobs(const Scenario& scenario) {
  std::set<std::string_view> ops;
  for (const Step& step : scenario.steps) {
    const std::string name = Fold(step.OpName());
    const auto* key =
        std::ranges::find_if(kOpKeys, [&](std::string_view each) { return name.starts_with(each); });
    if (key != kOpKeys.end() && step.calls[0]->algorithm.empty()) ops.insert(*key);
  }
  const bool has_superpods = std::ranges::max(scenario.cluster.ranks, {}, &Placement::superpod).superpod > 0;
  for (const std::string_view op : ops) {
    knobs_.push_back({std::string(op), LowerLevels(op)});
    knobs_.push_back({std::string(op), {""}});
    if (has_superpods && op != "alltoall")
      knobs_.back().positions = {"", ";level2:ring", ";level2:H-D_R", ";level2:NHR", ";level2:NB"};
  }
}

double Knobs::Combinations() const {
  double count = 1;
  for (const Knob& knob : knobs_) count *= static_cast<double>(knob.positions.size());
  return count;
}

std::vector<Setting> Knobs::All() const {
  std::vector<Setting> all(static_cast<size_t>(Combinations()));
  for (size_t index = 0; index < all.size(); ++index) {
    size_t rest = index;
    for (const Knob& knob : knobs_) {
      all[index].push_back(rest % knob.positions.size());
      rest /= knob.positions.size();
    }
  }
  return all;
}

std::vector<Setting> Knobs::Around(const Setting& setting) const {
  std::vector<Setting> around;
  for (size_t knob = 0; knob < knobs_.size(); ++knob) {
    for (size_t position = 0; position < knobs_[knob].positions.size(); ++position)
      around.emplace_back(setting)[knob] = position;
  }
  return around;
}

TunedValues Knobs::ValuesOf(const Setting& setting) const {
  const auto at = [&](size_t knob) { return knobs_[knob].positions[setting[knob]]; };
  std::string algo;
  for (size_t knob = kFirstAlgorithm; knob < knobs_.size(); knob += 2) {
    if (at(knob).empty() && at(knob + 1).empty()) continue;
    algo += (algo.empty() ? "" : "/") + knobs_[knob].op + '=' +
            (at(knob).empty() ? "level0:NA;level1:NA" : at(knob)) + at(knob + 1);
  }
  return {algo, at(kBuffer), at(kQueuePairs)};
}

hccl::Bytes Knobs::MemoryOf(const Setting& setting) const {
  return MemoryFor(ParseInteger(knobs_[kBuffer].positions[setting[kBuffer]]) * hccl::kMiB);
}

Setting Knobs::DefaultWithin(hccl::Bytes memory) const {
  Setting setting = Default();
  if (MemoryOf(setting) <= memory) return setting;
  for (setting[kBuffer] = knobs_[kBuffer].positions.size() - 1; setting[kBuffer] > 1; --setting[kBuffer]) {
    if (MemoryOf(setting) <= memory) break;
  }
  return setting;
}

}  // namespace hcclsim
