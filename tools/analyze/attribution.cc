#include "tools/analyze/attribution.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>

#include "models/interconnect/interconnect.h"
#include "tools/analyze/bandwidth_bound.h"
#include "tools/analyze/critical_path.h"
#include "tools/analyze/time_split.h"

namespace hcclsim {
namespace {

constexpr size_t kListedCulprits = 5;
constexpr size_t kListedLinks = 5;
// One that costs less than this part of the time is not worth naming.
constexpr int64_t kSmallestCulprit = 1000;

}  // namespace

struct Attribution::Parts {
  Parts(const Scenario& watched, const Interconnect& interconnect)
      : scenario(watched),
        topology(interconnect.topology()),
        blames(scenario.cluster, topology, interconnect.timeline()),
        link_use(topology, interconnect.timeline(), blames),
        path(scenario, interconnect.timeline(), link_use, blames) {}

  Culprit CulpritOf(Share share, uint32_t subject) const {
    if (share == Share::kFault) return blames.CulpritOf(subject);
    if (share == Share::kWaiting)
      return {CulpritKind::kLateRank, fmt::format("rank {}", subject),
              fmt::format("rank {} is late", subject)};
    const BusyLink link = link_use.Describe(subject, {});
    return {CulpritKind::kCollision, link.name,
            fmt::format("up to {} flows share {}{}{}", link.most_flows, link.name,
                        link.cables > 1 ? fmt::format(" and {} like it", link.cables - 1) : "",
                        link.from.empty() ? "" : ", out of " + link.from)};
  }

  TimeSplit WithCulprits(const PathSums& sums) const {
    std::map<std::string, Culprit> by_text;
    for (const auto& [cause, cost] : sums.costs) {
      const Culprit culprit = CulpritOf(cause.first, cause.second);
      by_text.try_emplace(culprit.text, culprit).first->second.cost += cost;
    }
    TimeSplit split = sums.split;
    for (const auto& [text, culprit] : by_text) {
      if (culprit.cost.ps >= split.time.ps / kSmallestCulprit) split.culprits.push_back(culprit);
    }
    std::ranges::sort(split.culprits, {}, [](const Culprit& each) {
      return std::pair(-each.cost.ps, std::string_view(each.text));
    });
    if (split.culprits.size() > kListedCulprits) split.culprits.resize(kListedCulprits);
    return split;
  }

  // The busiest, and the one whose contention cost the job most.
  std::vector<BusyLink> BusyLinks(const std::vector<LinkLoad>& loads, const PathSums& job) const {
    std::vector<sim::LinkId> links = link_use.Busiest(loads, kListedLinks);
    const auto worst = std::ranges::max_element(job.costs, {}, [](const auto& entry) {
      return std::pair(entry.first.first == Share::kContention, entry.second);
    });
    if (worst != job.costs.end() && worst->first.first == Share::kContention &&
        std::ranges::count(links, worst->first.second) == 0)
      links.push_back(worst->first.second);
    std::vector<BusyLink> busy;
    busy.reserve(links.size());
    for (const sim::LinkId link : links) busy.push_back(link_use.Describe(link, loads[link]));
    return busy;
  }

  const Scenario& scenario;
  const Topology& topology;
  Blames blames;
  LinkUse link_use;
  CriticalPath path;
};

Attribution::Attribution(const Scenario& scenario, Simulation& simulation)
    : parts_(std::make_unique<Parts>(scenario, simulation.interconnect())) {
  simulation.interconnect().Observe(parts_->link_use);
  simulation.Observe(parts_->path);
}

Attribution::~Attribution() = default;

Why Attribution::Explain(const Outcome& outcome) const {
  const CriticalPath& path = parts_->path;
  const std::vector<Step>& steps = parts_->scenario.steps;
  Why why;
  const PathSums job = SumJob(path.legs(), path.EndOfJob(), steps, outcome.spans, why.path);
  why.job = parts_->WithCulprits(job);
  why.ops.resize(steps.size());
  for (Label step = 0; step < outcome.spans.size(); ++step) {
    if (outcome.spans[step].start < Duration::Never())
      why.ops[step] = parts_->WithCulprits(SumStep(path.legs(), path.EndOfStep(step), outcome.spans[step]));
  }
  why.links = parts_->link_use.Loads(outcome.time);
  why.busiest = parts_->BusyLinks(why.links, job);
  SetBandwidthBounds(parts_->scenario, parts_->topology, why);
  return why;
}

}  // namespace hcclsim
