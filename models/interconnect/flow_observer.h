#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "hccl_core/types/ids.h"
#include "models/topology/cable_graph.h"
#include "sim/network.h"

namespace hcclsim {

// A stretch in which bytes move over one route. A transfer that is rerouted has several.
struct FlowEvent {
  enum class Kind : uint8_t {
    kAwaited,     // A task ends when it has arrived.
    kUnawaited,   // The job's, but nothing waits for it.
    kBackground,  // Another job's. Only `hops` and `now` are set.
  };

  Kind kind = Kind::kAwaited;
  uint32_t transfer = 0;  // A small number, which is used again once the transfer has arrived.
  hccl::ConnectionId connection = 0;
  hccl::RankId from = 0;
  hccl::RankId to = 0;
  std::span<const sim::Hop> hops;
  Duration sent;  // When the transfer could first have moved.
  Duration now;
  // At a start that comes late: a cable that left no path. Without one, jitter held it.
  std::optional<CableId> cut_by;
  // At a stop. The TaskEvent of a transfer that has arrived comes next, unless its stream's rate holds it.
  double bytes_moved = 0;
  bool arrived = false;
};

// Listens to what crosses the cables.
class FlowObserver {
 public:
  virtual void OnFlowStart(const FlowEvent& event) = 0;
  virtual void OnFlowStop(const FlowEvent& event) = 0;

 protected:
  ~FlowObserver() = default;
};

}  // namespace hcclsim
