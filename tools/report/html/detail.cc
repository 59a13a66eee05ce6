#include "tools/report/html/detail.h"

#include <vector>

#include "models/topology/fabric_parts.h"
#include "models/topology/topology.h"
#include "tools/analyze/why.h"
#include "tools/report/format.h"
#include "tools/report/html/timeline.h"
#include "tools/report/html/topology_map.h"

namespace hcclsim {
namespace {

constexpr size_t kMaxSteps = 1000;

JsonText StepToJson(const Result& result, size_t index) {
  const OpResult& op = result.ops[index];
  const Why* why = result.why.get();
  return JsonObject({{"index", std::to_string(index)},
                     {"name", JsonString(op.name)},
                     {"op", JsonString(op.op)},
                     {"repeat", std::to_string(op.repeat)},
                     {"group", JsonString(op.group)},
                     {"algorithm", JsonString(op.algorithm)},
                     {"reason", JsonString(op.reason)},
                     {"check", JsonString(op.check)},
                     {"bytes", std::to_string(op.bytes)},
                     {"start", JsonTime(op.start)},
                     {"time", JsonTime(op.time)},
                     {"algbw", JsonNumber(op.algorithm_bandwidth.bytes_per_second / 1e9)},
                     {"busbw", JsonNumber(op.bus_bandwidth.bytes_per_second / 1e9)},
                     {"shares", why == nullptr ? "[]" : JsonArray(why->ops[index].shares, JsonTime)}});
}

JsonText CulpritToJson(const Culprit& culprit) {
  return JsonObject({{"text", JsonString(culprit.text)}, {"cost", JsonTime(culprit.cost)}});
}

JsonText StretchToJson(const PathStretch& stretch) {
  return JsonObject({{"start", JsonTime(stretch.start)},
                     {"end", JsonTime(stretch.end)},
                     {"step", std::to_string(stretch.step)},
                     {"rank", std::to_string(stretch.rank)},
                     {"share", std::to_string(static_cast<int>(stretch.share))}});
}

JsonText BusyLinkToJson(const BusyLink& link) {
  const auto flow_to_json = [](const CollidingFlow& flow) {
    return JsonObject({{"from", std::to_string(flow.from)}, {"to", std::to_string(flow.to)}});
  };
  return JsonObject({{"name", JsonString(link.name)},
                     {"from", JsonString(link.from)},
                     {"use", JsonNumber(link.load.utilisation)},
                     {"bytes", JsonNumber(link.load.bytes)},
                     {"cables", std::to_string(link.cables)},
                     {"mostFlows", std::to_string(link.most_flows)},
                     {"colliding", JsonArray(link.colliding, flow_to_json)}});
}

JsonText WhyToJson(const Result& result) {
  const Why* why = result.why.get();
  if (why == nullptr) return kJsonNull;
  return JsonObject({{"time", JsonTime(why->job.time)},
                     {"shares", SharesToJson(result)},
                     {"bound", JsonTime(why->job.bound)},
                     {"culprits", JsonArray(why->job.culprits, CulpritToJson)},
                     {"path", JsonArray(why->path, StretchToJson)},
                     {"busiest", JsonArray(why->busiest, BusyLinkToJson)}});
}

}  // namespace

Detail RunInDetail(const Scenario& scenario, RunOptions options) {
  options.why = true;
  Timeline timeline(static_cast<hccl::RankId>(scenario.cluster.ranks.size()));
  const Result result = RunScenario(scenario, options, {&timeline});
  std::vector<double> use;
  if (result.why) {
    for (const LinkLoad& link : result.why->links) use.push_back(link.utilisation);
  }
  const Topology topology(scenario.cluster);
  const FabricParts parts = CountFabricParts(topology.graph());
  return {.trial = {.status = TrialStatus::kRan,
                    .result = result,
                    .switches = parts.switches,
                    .ports = parts.ports},
          .topology = TopologyMap(topology.graph(), use),
          .timeline = result.time ? timeline.ToJson() : kJsonNull};
}

JsonText DetailToJson(const Detail& detail, const std::string& caption) {
  return JsonObject({{"caption", JsonString(caption)},
                     {"steps", StepsToJson(detail.trial.result)},
                     {"why", WhyToJson(detail.trial.result)},
                     {"timeline", detail.timeline},
                     {"topology", detail.topology}});
}

JsonText StepsToJson(const Result& result) {
  return JsonLeast(
      result.ops.size(), kMaxSteps,
      [&](size_t step) { return -result.ops[step].time.value_or(Duration{}).ps; },
      [&](size_t step) { return StepToJson(result, step); });
}

JsonText SharesToJson(const Result& result) {
  const Why* why = result.why.get();
  return why == nullptr ? "[]" : JsonArray(why->job.shares, JsonTime);
}

}  // namespace hcclsim
