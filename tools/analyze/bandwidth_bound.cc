#include "tools/analyze/bandwidth_bound.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "hccl_core/types/id_map.h"

namespace hcclsim {
namespace {

using hccl::Op;
using hccl::RankId;

// The cluster cut into devices, or into servers.
struct Boxes {
  std::vector<uint32_t> of_rank;
  std::vector<double> port_rates;  // By box, in bytes per second each way.
};

// By cable. A fault may give one more than its normal rate.
std::vector<double> HighestRates(const ClusterSpec& cluster, const Topology& topology) {
  std::vector<double> rates;
  for (const Cable& cable : topology.graph().cables()) rates.push_back(cable.spec.bandwidth.bytes_per_second);
  for (size_t index = 0; index < cluster.faults.size(); ++index) {
    const FaultSpec& fault = cluster.faults[index];
    if (fault.effect != FaultEffect::kRate || !fault.bandwidth) continue;
    for (const CableId cable : topology.CablesOfFault(index))
      rates[cable] = std::max(rates[cable], fault.bandwidth->bytes_per_second);
  }
  return rates;
}

Boxes MakeBoxes(const ClusterSpec& cluster, const Topology& topology, bool servers) {
  const CableGraph& graph = topology.graph();
  Boxes boxes{.port_rates = std::vector<double>(graph.ranks())};
  for (RankId rank = 0; rank < graph.ranks(); ++rank)
    boxes.of_rank.push_back(servers ? cluster.ranks[rank].server : rank);

  // A switch that serves only one box is inside it.
  constexpr uint32_t kUnseen = kNoNode;
  constexpr uint32_t kOutside = kNoNode - 1;
  std::vector<uint32_t> box_of = boxes.of_rank;
  box_of.resize(graph.nodes(), kUnseen);
  for (const Cable& cable : graph.cables()) {
    for (const auto& [node, peer] : {std::pair(cable.a, cable.b), std::pair(cable.b, cable.a)}) {
      if (node < graph.ranks()) continue;
      const bool inside = peer < graph.ranks() && (box_of[node] == kUnseen || box_of[node] == box_of[peer]);
      box_of[node] = inside ? box_of[peer] : kOutside;
    }
  }
  const std::vector<double> rates = HighestRates(cluster, topology);
  for (CableId id = 0; id < rates.size(); ++id) {
    const uint32_t a = box_of[graph.cables()[id].a];
    const uint32_t b = box_of[graph.cables()[id].b];
    for (const uint32_t box : {a, b}) {
      if (a != b && box != kOutside) boxes.port_rates[box] += rates[id];
    }
  }
  return boxes;
}

// The bytes that some steps of one group must move between its boxes.
class Demand {
 public:
  Demand(const Boxes& boxes, const std::vector<RankId>& ranks) {
    hccl::IdMap<uint32_t, uint32_t> numbers;
    for (const RankId rank : ranks) {
      const auto [entry, is_new] =
          numbers.try_emplace(boxes.of_rank[rank], static_cast<uint32_t>(boxes_.size()));
      if (is_new) boxes_.push_back({.rate = boxes.port_rates[boxes.of_rank[rank]]});
      box_of_.push_back(entry->second);
      ++boxes_[entry->second].members;
    }
  }

  void Add(const Step& step) {
    if (boxes_.size() < 2 || step.calls.empty()) return;
    const hccl::Call& call = *step.calls[0];
    const auto element = static_cast<double>(hccl::SizeOf(call.data_type)) * step.repeat;
    if (hccl::IsPointToPoint(call.op)) {
      AddReceives(step, element);
    } else if (step.callers.size() == box_of_.size() && call.op != Op::kBarrier) {
      hccl::IsAllToAll(call.op) ? AddAllToAll(call, element) : AddCollective(call, element);
    }
  }

  std::optional<Duration> Time() const {
    double seconds = 0;
    double rates = 0;
    for (const Box& box : boxes_) {
      if (box.rate == 0) return std::nullopt;
      seconds = std::max(seconds, std::max(box.in, box.out) / box.rate);
      rates += box.rate;
    }
    seconds = std::max(seconds, total_ / rates);
    return seconds > 0 ? std::optional(Duration::FromPicoseconds(seconds * 1e12)) : std::nullopt;
  }

 private:
  struct Box {
    double rate = 0;
    double members = 0;
    double in = 0;
    double out = 0;
  };

  void AddPair(RankId from, RankId to, double bytes) {
    if (box_of_[from] == box_of_[to]) return;
    boxes_[box_of_[from]].out += bytes;
    boxes_[box_of_[to]].in += bytes;
  }

  // A message moves while its receiver waits for it, but perhaps after its sender has gone on.
  void AddReceives(const Step& step, double element) {
    for (size_t caller = 0; caller < step.callers.size(); ++caller) {
      for (const hccl::Message& message : step.CallOf(caller)->messages) {
        if (!message.is_send)
          AddPair(message.peer, step.callers[caller], static_cast<double>(message.count) * element);
      }
    }
  }

  void AddAllToAll(const hccl::Call& call, double element) {
    const auto size = static_cast<RankId>(box_of_.size());
    for (size_t pair = 0; pair < call.counts.size(); ++pair) {
      AddPair(static_cast<RankId>(pair / size), static_cast<RankId>(pair % size),
              static_cast<double>(call.counts[pair]) * element);
    }
    if (!call.counts.empty()) return;
    for (Box& box : boxes_) {
      const double bytes = box.members * (size - box.members) * static_cast<double>(call.count) * element;
      box.in += bytes;
      box.out += bytes;
    }
  }

  void AddCollective(const hccl::Call& call, double element) {
    const double vector = static_cast<double>(call.count) * element;
    std::vector<double> own(boxes_.size());
    for (RankId rank = 0; rank < box_of_.size(); ++rank)
      own[box_of_[rank]] += static_cast<double>(hccl::BlockCount(call, rank)) * element;
    const double blocks = std::accumulate(own.begin(), own.end(), 0.0);
    for (size_t index = 0; index < boxes_.size(); ++index) {
      const bool root = index == box_of_[call.root];
      // As data spreads out. An op that reduces is the mirror image of one that does not.
      double in = blocks - own[index];
      double out = own[index];
      if (call.op == Op::kAllReduce) {
        in = out = vector;
      } else if (call.op == Op::kScatter) {
        out = root ? in : 0;
        in = root ? 0 : own[index];
      } else if (hccl::HasRoot(call.op)) {
        out = root ? vector : 0;
        in = root ? 0 : vector;
      }
      boxes_[index].in += hccl::Reduces(call.op) ? out : in;
      boxes_[index].out += hccl::Reduces(call.op) ? in : out;
    }
    // Each element needs k - 1 moves before any box has its sum, and k - 1 more before all do.
    if (call.op == Op::kAllReduce) total_ += 2 * static_cast<double>(boxes_.size() - 1) * vector;
  }

  std::vector<uint32_t> box_of_;  // By index in the group.
  std::vector<Box> boxes_;
  double total_ = 0;
};

}  // namespace

void SetBandwidthBounds(const Scenario& scenario, const Topology& topology, Why& why) {
  // A platform file does not say whose ports its links are.
  if (!topology.graph().labels().empty()) return;
  for (const bool servers : {false, true}) {
    const Boxes boxes = MakeBoxes(scenario.cluster, topology, servers);
    std::vector<Demand> of_groups;
    of_groups.reserve(scenario.groups.size());
    for (const RankGroup& group : scenario.groups) of_groups.emplace_back(boxes, group.ranks);
    for (size_t index = 0; index < scenario.steps.size(); ++index) {
      const Step& step = scenario.steps[index];
      Demand demand(boxes, scenario.groups[step.group].ranks);
      demand.Add(step);
      why.ops[index].bound = std::max(why.ops[index].bound, demand.Time());
      of_groups[step.group].Add(step);
    }
    for (const Demand& demand : of_groups) why.job.bound = std::max(why.job.bound, demand.Time());
  }
}

}  // namespace hcclsim
