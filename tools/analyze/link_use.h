#pragma once

#include <cstdint>
#include <vector>

#include "hccl_core/types/id_map.h"
#include "models/interconnect/flow_observer.h"
#include "tools/analyze/blames.h"
#include "tools/analyze/why.h"

namespace hcclsim {

// Time that a transfer lost, and the link or BlameId that it lost the most to.
struct Loss {
  Duration time;
  uint32_t subject = 0;

  void Add(Duration more, uint32_t to) {
    if (more > time) subject = to;
    time += more;
  }
};

// What kept a transfer from taking the time that it would alone on a healthy path.
struct Delays {
  Duration sent;
  Loss held;  // With no byte moving: by an outage, or by jitter.
  Loss slowed;
  Loss contention;
};

// Counts what each link carries, and finds what held each transfer back.
class LinkUse final : public FlowObserver {
 public:
  LinkUse(const Topology& topology, const FaultTimeline& timeline, Blames& blames)
      : topology_(topology),
        timeline_(timeline),
        capacities_(topology.capacities()),
        blames_(blames),
        links_(capacities_.size()) {}

  void OnFlowStart(const FlowEvent& event) override;
  void OnFlowStop(const FlowEvent& event) override;

  // Those of the transfer that has just arrived over `connection`, once; otherwise null.
  const Delays* TakeArrival(hccl::ConnectionId connection, Duration now) {
    if (arrived_at_ != now || arrived_over_ != connection) return nullptr;
    arrived_at_ = Duration::Never();
    return &transfers_[arrived_].delays;
  }

  // These are for a job that took `time`. Loads are by sim::LinkId, and of one cable of a pool.
  std::vector<LinkLoad> Loads(Duration time) const;
  std::vector<sim::LinkId> Busiest(const std::vector<LinkLoad>& loads, size_t count) const;
  BusyLink Describe(sim::LinkId link, LinkLoad load) const;

 private:
  struct Link {
    Duration since;
    double load = 0;       // The flows on it, each counted by the share that it carries.
    double load_time = 0;  // The integral of that, up to `since`.
    double bytes = 0;
    uint32_t flows = 0;
    uint32_t most_flows = 0;

    void CatchUp(Duration now);
  };
  struct Transfer {
    bool under_way = false;
    Duration since;  // Its last start or stop.
    Delays delays;
    std::vector<double> load_times;  // Of its hops, when it started.
  };

  void Explain(const FlowEvent& event, Transfer& transfer);
  void NoteCollision(sim::LinkId link, const CollidingFlow& flow);
  uint32_t CablesOf(sim::LinkId stand_in) const;

  const Topology& topology_;
  const FaultTimeline& timeline_;
  const std::vector<Bandwidth>& capacities_;
  Blames& blames_;
  std::vector<Link> links_;
  std::vector<Transfer> transfers_;
  hccl::IdMap<sim::LinkId, std::vector<CollidingFlow>> colliding_;
  uint32_t arrived_ = 0;
  hccl::ConnectionId arrived_over_ = 0;
  Duration arrived_at_ = Duration::Never();
};

}  // namespace hcclsim
