#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "hccl_core/collective/call.h"
#include "hccl_core/platform/task.h"
#include "hccl_core/types/data_slice.h"
#include "hccl_core/types/ids.h"
#include "models/cluster/chip_profile.h"
#include "models/outcome.h"
#include "sim/units.h"

namespace hccl {
class Listing;
struct Program;
}  // namespace hccl

namespace hcclsim {

// One of a rank's user streams. Calls on one run in order; calls on different ones overlap.
using StreamId = uint32_t;
using CommunicatorId = uint32_t;

struct CommunicatorEvent {
  CommunicatorId id = 0;
  std::vector<hccl::RankId> ranks;        // Cluster ranks, by index.
  std::vector<hccl::DataBuffer> staging;  // By index: the memory that a rank shares with the others.
};

// A rank's part in one call, or one of its compute steps.
struct CallEvent {
  hccl::RankId rank = 0;
  StreamId stream = 0;
  Label label = 0;
  const hccl::Call* call = nullptr;  // Null for compute and for instruction queues.
  std::string_view algorithm;
  // Null unless the algorithm is a program. The listing is complete before the call's first task.
  const hccl::Program* program = nullptr;
  std::shared_ptr<const hccl::Listing> listing;
  CommunicatorId communicator = 0;
  hccl::RankId index = 0;  // The rank's index in the communicator.
  hccl::RankId communicator_size = 0;
  hccl::Address input = 0;
  hccl::Address output = 0;
  hccl::Bytes input_size = 0;
  hccl::Bytes output_size = 0;
  Duration start;
  Duration end;  // Set in OnCallEnd only.
};

// A task that has just finished. An RDMA task is reported twice: when its stream has rung the doorbell, and,
// with `on_nic`, when its queue pair has carried it out.
struct TaskEvent {
  hccl::Task task;
  bool on_nic = false;
  hccl::RankId rank = 0;
  hccl::RankId peer = 0;  // `rank` itself for local work.
  StreamId stream = 0;
  hccl::QueueId queue = 0;  // 0 is the user stream itself, and the others are its slaves.
  Label label = 0;
  LinkType link = LinkType::kOnChip;
  Duration start;
  Duration end;
  // For a task that holds its stream: when its set-up and latency had passed. For one that moves bytes to or
  // from a peer also its path's latency, and the end that its stream's own rate allows.
  Duration ready;
  Duration latency;
  Duration earliest_end;

  // Whether the bytes moved, or the notify changed, in this event.
  bool TookEffect() const { return on_nic || !hccl::IsRdma(task.kind); }
  hccl::RankId SourceRank() const { return hccl::ReadsPeer(task.kind) ? peer : rank; }
  hccl::RankId TargetRank() const { return hccl::ReadsPeer(task.kind) ? rank : peer; }
};

// Listens to a simulation. Events come in the order in which they take effect.
class Observer {
 public:
  virtual ~Observer() = default;

  // Once for each, before its first call.
  virtual void OnCommunicator(const CommunicatorEvent& /*event*/) {}
  virtual void OnCallStart(const CallEvent& /*event*/) {}
  virtual void OnCallEnd(const CallEvent& /*event*/) {}
  virtual void OnTask(const TaskEvent& /*event*/) {}
};

}  // namespace hcclsim
