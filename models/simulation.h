#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "hccl_core/collective/call.h"
#include "hccl_core/config/settings.h"
#include "models/cluster/cluster_spec.h"
#include "models/interconnect/network_kind.h"
#include "models/observer.h"
#include "models/outcome.h"

namespace hccl {
class InsQueue;
}

namespace hcclsim {

class Interconnect;  // NOLINT(cppcoreguidelines-virtual-class-destructor): it is final.

struct SimulationOptions {
  NetworkKind network = NetworkKind::kFlow;
  // Off: every call is launched before the clock starts, which leaves device time only.
  bool host_time = true;
};

// Where and under which label a rank queues a piece of work.
struct Submission {
  hccl::RankId rank = 0;
  StreamId stream = 0;
  Label label = 0;
};

// A cluster with its own clock. Queue each rank's work in program order, then run.
class Simulation {
 public:
  // Throws SpecError.
  Simulation(const ClusterSpec& cluster, const hccl::Settings& settings, SimulationOptions options = {});
  ~Simulation();

  // `observer` must outlive Run().
  void Observe(Observer& observer);
  // For an observer of flows, and the cables and faults that it hears of.
  Interconnect& interconnect();

  // `ranks` are distinct cluster ranks. As on hardware, calls of one communicator share its staging buffers
  // and notifies, so a rank must not overlap them, except a send with a recv.
  CommunicatorId AddCommunicator(std::string name, std::vector<hccl::RankId> ranks);

  // Ranks that pass the same `call` object share one check and one choice of algorithm.
  // Throws hccl::HcclException for arguments that HCCL refuses.
  void Enqueue(Submission where, CommunicatorId communicator, const std::shared_ptr<const hccl::Call>& call);
  // The rank's own part in a collective: it meets the other ranks' queues as a call would meet their calls.
  // Its slices refer to buffers of these sizes, and to the communicator's staging buffer as SCRATCH.
  void EnqueueInstructions(Submission where, CommunicatorId communicator,
                           std::shared_ptr<const hccl::InsQueue> master, hccl::BufferSizes buffers);
  void EnqueueCompute(Submission where, Duration time);

  // Runs all that is queued. Throws sim::Unsupported past a limit.
  Outcome Run();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace hcclsim
