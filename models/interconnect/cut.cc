#include "models/interconnect/cut.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "models/diagnosis/wording.h"

namespace hcclsim {
namespace {

// By the number of the fault that holds them down.
std::map<size_t, std::vector<CableId>> CablesDown(const Cabling& cabling) {
  const std::vector<FaultSpec>& faults = cabling.timeline.faults();
  std::map<size_t, std::vector<CableId>> down;
  for (size_t index = 0; index < faults.size(); ++index) {
    for (const CableId cable : cabling.topology.CablesOfFault(index)) {
      if (cabling.topology.graph().IsDown(cable) &&
          cabling.timeline.Holding(cable, cabling.engine.now()) == &faults[index])
        down[index].push_back(cable);
    }
  }
  return down;
}

std::string CauseText(const Cabling& cabling, CableId cable) {
  const FaultSpec& fault = *cabling.timeline.Holding(cable, cabling.engine.now());
  std::string name = cabling.topology.CableName(cable);
  if (fault.target == FaultTarget::kLink) return name;
  return name + (fault.target == FaultTarget::kSwitch ? fmt::format(" ({} is down)", fault.node)
                 : fault.Kills()                      ? " (at a dead device)"
                                                      : " (a NIC)");
}

}  // namespace

// Mends the faults one by one, and undoes each repair that brings a path back.
std::vector<CableId> CablesThatCut(Cabling& cabling, hccl::ConnectionId id, Direction direction) {
  Topology& topology = cabling.topology;
  const Connection& connection = cabling.connections[id];
  const auto set_down = [&](const std::vector<CableId>& cables, bool down) {
    for (const CableId cable : cables) topology.SetDown(cable, down);
  };
  const auto down = CablesDown(cabling);
  std::vector<CableId> cut;
  std::vector<sim::Hop> hops;
  for (const auto& [fault, cables] : down) {
    set_down(cables, false);
    if (!topology.FindRoute(connection.Sender(direction), connection.Receiver(direction), connection.plane,
                            connection.number, hops))
      continue;
    const auto needed = std::ranges::find_if(hops, [&own = cables](const sim::Hop& hop) {
      return std::ranges::binary_search(own, CableOf(hop.link));
    });
    if (needed != hops.end()) cut.push_back(CableOf(needed->link));
    set_down(cables, true);
  }
  for (const auto& [fault, cables] : down) set_down(cables, true);
  return cut;
}

Failure UnreachableFailure(Cabling& cabling, hccl::ConnectionId id, Direction direction, Duration since) {
  const Connection& connection = cabling.connections[id];
  std::vector<std::string> causes;
  for (const CableId cable : CablesThatCut(cabling, id, direction))
    causes.push_back(CauseText(cabling, cable));
  const std::string cause = cabling.timeline.IsDead(connection.peer, cabling.engine.now())
                                ? fmt::format("the device of rank {} is dead", connection.peer)
                                : "down: " + ShortList(causes, ", ");
  return {.kind = FailureKind::kUnreachable,
          .code = connection.plane == Plane::kFabric ? "EI0013" : "EI0012",
          .message = fmt::format("rank {} has had no path to rank {} since {}, and gives up at {}; {}",
                                 connection.rank, connection.peer, TimeText(since),
                                 TimeText(cabling.engine.now()), cause),
          .ranks = Distinct({connection.rank, connection.peer})};
}

Failure DeadDeviceFailure(const Cabling& cabling, hccl::RankId rank) {
  const FaultSpec& fault = *cabling.timeline.Holding(FaultTimeline::DeviceOf(rank), cabling.engine.now());
  return {.kind = FailureKind::kTimeout,
          .code = "EI0002",
          .message = fmt::format("the device of rank {} is dead since {}, and never ends its work", rank,
                                 TimeText(fault.at)),
          .ranks = {rank}};
}

}  // namespace hcclsim
