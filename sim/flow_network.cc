#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <queue>
#include <vector>

#include "sim/network.h"

namespace hcclsim::sim {
namespace {

// Rates this close are one rate, so that rounding neither spreads a change nor splits an instant.
constexpr double kSameRate = 1 + 1e-10;
constexpr double kPicosecondsPerSecond = 1e12;

// Exact max-min sharing that re-solves only what a change can reach.
//
// Each flow is owned by its bottleneck link. At the end of an instant, every link that changed releases the
// flows that it owns, whose other links release theirs in turn. Progressive filling then rates the released
// flows in what the others leave free. A link that fills below the rate of a flow that was not released
// releases that flow too; this raises no rate that is already fixed, so one pass is enough.
class FlowNetwork final : public Network, Handler {
 public:
  FlowNetwork(Engine& engine, const std::vector<Bandwidth>& capacities)
      : engine_(engine), links_(capacities.size()) {
    for (size_t link = 0; link < links_.size(); ++link)
      links_[link].capacity = PerPicosecond(capacities[link]);
    engine_.SetInstantEnd({this, kInstantEnd});
  }

  void SetCapacity(LinkId link, Bandwidth capacity) override {
    links_[link].capacity = PerPicosecond(capacity);
    // The link may now hold back flows that it does not own.
    for (const Member& member : links_[link].members) {
      if (flows_[member.flow].owner < kRetired) Release(flows_[member.flow]);
    }
  }

  [[gnu::flatten]] FlowId Start(std::span<const Hop> hops, double bytes, Callback done) override {
    const FlowId id = NewFlow();
    Flow& flow = flows_[id];
    flow.hops = hops.data();
    flow.hop_count = static_cast<uint32_t>(hops.size());
    flow.handler = done.handler;
    flow.tag = done.tag;
    flow.rate = 0;
    flow.bytes_left = bytes;
    flow.rated_at = engine_.now();
    flow.owner = kReleased;
    bool alone = true;
    double rate = std::numeric_limits<double>::infinity();
    LinkId slowest = 0;
    for (const Hop& hop : hops) {
      Link& link = links_[hop.link];
      alone = alone && link.members.empty();
      link.members.emplace_back() = {id, hop.share};
      const double limit = hop.share == 1 ? link.capacity : link.capacity / hop.share;
      if (limit < rate) {
        rate = limit;
        slowest = hop.link;
      }
    }
    if (alone) {
      flow.owner = slowest;
      SetRate(flow, rate);
      WakeAt(slowest, flow.finish);
    } else {
      for (const Hop& hop : hops) MarkChanged(hop.link);
    }
    return id;
  }

  double Cancel(FlowId id) override {
    const double left = BytesLeft(flows_[id]);
    Retire(id);
    return left;
  }

 private:
  static constexpr uint32_t kInstantEnd = std::numeric_limits<uint32_t>::max();
  // Owners that are no link.
  static constexpr LinkId kReleased = kInstantEnd;
  static constexpr LinkId kRetired = kInstantEnd - 1;

  struct alignas(64) Flow {
    const Hop* hops = nullptr;
    Handler* handler = nullptr;
    double rate = 0;        // Bytes per picosecond.
    double bytes_left = 0;  // At `rated_at`.
    Duration rated_at;
    Duration finish = Duration::Never();
    uint32_t tag = 0;
    uint32_t hop_count = 0;
    LinkId owner = kReleased;

    std::span<const Hop> Hops() const { return {hops, hop_count}; }
  };

  struct Member {
    FlowId flow;
    float share;
  };

  struct alignas(64) Link {
    std::vector<Member> members;
    double capacity = 0;
    // When this link next looks for finished flows among those that it owns.
    Duration wake = Duration::Never();
    // During a solve: what the fixed flows leave free, and the summed shares of the released ones.
    double free = 0;
    double released_share = 0;
    uint32_t released = 0;
    bool changed = false;

    double FillLevel() const { return std::max(free, 0.0) / released_share; }
  };

  struct Candidate {
    double level;
    LinkId link;

    bool operator>(const Candidate& other) const {
      return level != other.level ? level > other.level : link > other.link;
    }
  };

  static double PerPicosecond(Bandwidth rate) { return rate.bytes_per_second / kPicosecondsPerSecond; }

  [[gnu::flatten]] void Handle(uint32_t tag) override {
    if (tag != kInstantEnd) {
      FinishFlowsOf(tag);
    } else if (!changed_.empty()) {
      Solve();
    }
  }

  FlowId NewFlow() {
    if (free_flows_.empty()) {
      flows_.emplace_back();
      return static_cast<FlowId>(flows_.size() - 1);
    }
    const FlowId id = free_flows_.back();
    free_flows_.pop_back();
    return id;
  }

  double BytesLeft(const Flow& flow) const {
    return std::max(0.0,
                    flow.bytes_left - (flow.rate * static_cast<double>((engine_.now() - flow.rated_at).ps)));
  }

  void MarkChanged(LinkId id) {
    if (links_[id].changed) return;
    links_[id].changed = true;
    changed_.push_back(id);
  }

  void WakeAt(LinkId id, Duration time) {
    if (time >= links_[id].wake && links_[id].wake != Duration::Never()) return;
    links_[id].wake = time;
    engine_.At(time, {this, id});
  }

  // Shared links drop the flow when they are next solved, which saves a search; its id is reused only then.
  void Retire(FlowId id) {
    flows_[id].owner = kRetired;
    bool still_listed = false;
    for (const Hop& hop : flows_[id].Hops()) {
      Link& link = links_[hop.link];
      if (link.members.size() == 1) {
        link.members.clear();
      } else {
        still_listed = true;
        MarkChanged(hop.link);
      }
    }
    (still_listed ? retired_ : free_flows_).push_back(id);
  }

  void FinishFlowsOf(LinkId id) {
    Link& link = links_[id];
    if (link.wake != engine_.now()) return;
    link.wake = Duration::Never();
    if (link.members.size() == 1 && IsFinished(flows_[link.members.front().flow], id))
      return Finish(link.members.front().flow);
    FinishSharedFlowsOf(id);
  }

  bool IsFinished(const Flow& flow, LinkId owner) const {
    return flow.owner == owner && flow.finish <= engine_.now();
  }

  void Finish(FlowId id) {
    const Callback done{flows_[id].handler, flows_[id].tag};
    Retire(id);
    done();
  }

  [[gnu::noinline]] void FinishSharedFlowsOf(LinkId id) {
    const Link& link = links_[id];
    const Flow* next = nullptr;
    for (const Member& member : link.members) {
      const Flow& flow = flows_[member.flow];
      if (IsFinished(flow, id)) {
        finished_.push_back(member.flow);
      } else if (flow.owner == id && (next == nullptr || flow.finish < next->finish)) {
        next = &flow;
      }
    }
    if (next != nullptr) WakeAt(id, next->finish);
    for (const FlowId flow : finished_) Finish(flow);
    finished_.clear();
  }

  [[gnu::noinline]] void Solve() {
    OpenChangedLinks();
    for (const LinkId link : changed_) Propose(link);
    double level = 0;
    while (!candidates_.empty()) {
      const Candidate candidate = candidates_.top();
      candidates_.pop();
      const Link& link = links_[candidate.link];
      if (link.released == 0) continue;
      const double own_level = link.FillLevel();
      // Flows fixed in this pass are at `level` or below, and so are never released again.
      const double fill_level = own_level > level * kSameRate ? own_level : level;
      if (own_level > candidate.level * kSameRate || ReleaseFasterFlows(link, fill_level)) {
        Propose(candidate.link);
        continue;
      }
      level = fill_level;
      Fill(candidate.link, level);
    }
    for (const LinkId link : changed_) links_[link].changed = false;
    changed_.clear();
    opened_ = 0;
    free_flows_.insert(free_flows_.end(), retired_.begin(), retired_.end());
    retired_.clear();
  }

  void Propose(LinkId id) {
    if (links_[id].released > 0) candidates_.push({links_[id].FillLevel(), id});
  }

  // Tallies each changed link with all its flows as they stand, and only then releases the flows that it
  // owns: a release adjusts the links that are tallied already.
  void OpenChangedLinks() {
    while (opened_ < changed_.size()) {
      const size_t first = opened_;
      for (; opened_ < changed_.size(); ++opened_) Tally(changed_[opened_]);
      for (size_t i = first; i < opened_; ++i) {
        for (const Member& member : links_[changed_[i]].members) {
          if (flows_[member.flow].owner == changed_[i]) Release(flows_[member.flow]);
        }
      }
    }
  }

  void Tally(LinkId id) {
    Link& link = links_[id];
    link.free = link.capacity;
    link.released_share = 0;
    link.released = 0;
    std::erase_if(link.members, [&](const Member& member) {
      const Flow& flow = flows_[member.flow];
      if (flow.owner == kRetired) return true;
      if (flow.owner == kReleased) {
        link.released_share += member.share;
        ++link.released;
      } else {
        link.free -= member.share * flow.rate;
      }
      return false;
    });
  }

  // The sums of a link that is not tallied yet mean nothing, so they may be adjusted all the same.
  void Release(Flow& flow) {
    flow.owner = kReleased;
    for (const Hop& hop : flow.Hops()) {
      Link& link = links_[hop.link];
      link.free += hop.share * flow.rate;
      link.released_share += hop.share;
      ++link.released;
      if (filling_) lowered_.push_back(hop.link);
      MarkChanged(hop.link);
    }
  }

  bool ReleaseFasterFlows(const Link& link, double level) {
    filling_ = true;
    for (const Member& member : link.members) {
      Flow& flow = flows_[member.flow];
      if (flow.owner != kReleased && flow.rate > level * kSameRate) Release(flow);
    }
    const bool released_any = !lowered_.empty();
    OpenChangedLinks();
    filling_ = false;
    for (const LinkId lowered : lowered_) Propose(lowered);
    lowered_.clear();
    return released_any;
  }

  void Fill(LinkId id, double level) {
    Duration first_finish = Duration::Never();
    for (const Member& member : links_[id].members) {
      Flow& flow = flows_[member.flow];
      if (flow.owner != kReleased) continue;
      Fix(flow, id, level);
      first_finish = std::min(first_finish, flow.finish);
      for (const Hop& hop : flow.Hops()) {
        Link& link = links_[hop.link];
        link.free -= hop.share * level;
        link.released_share -= hop.share;
        --link.released;
      }
    }
    WakeAt(id, first_finish);
  }

  void Fix(Flow& flow, LinkId owner, double rate) {
    flow.owner = owner;
    if (rate == flow.rate) return;
    flow.bytes_left = BytesLeft(flow);
    flow.rated_at = engine_.now();
    SetRate(flow, rate);
  }

  void SetRate(Flow& flow, double rate) {
    flow.rate = rate;
    flow.finish =
        std::min(engine_.now() + Duration::FromPicoseconds(flow.bytes_left / rate), Duration::Never());
  }

  Engine& engine_;
  std::vector<Link> links_;
  std::vector<Flow> flows_;
  std::vector<FlowId> free_flows_;
  std::vector<FlowId> retired_;
  std::vector<FlowId> finished_;
  std::vector<LinkId> changed_;
  size_t opened_ = 0;  // How many of `changed_` are tallied.
  // Links whose fill level a release during the filling may have lowered.
  std::vector<LinkId> lowered_;
  bool filling_ = false;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates_;
};

}  // namespace

std::unique_ptr<Network> MakeFlowNetwork(Engine& engine, const std::vector<Bandwidth>& capacities) {
  return std::make_unique<FlowNetwork>(engine, capacities);
}

}  // namespace hcclsim::sim
