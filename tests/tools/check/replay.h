#pragma once

#include <cstdint>
#include <vector>

#include "models/observer.h"

namespace hcclsim {

// The tasks of a run on one communicator of all ranks, with one user stream each.
struct Recording final : Observer {
  struct RankCall {
    CallEvent event;
    std::vector<std::vector<TaskEvent>> queues;
  };

  void OnCommunicator(const CommunicatorEvent& event) override;
  void OnCallStart(const CallEvent& event) override { calls[event.rank].push_back({event}); }
  void OnTask(const TaskEvent& event) override;

  CommunicatorEvent communicator;
  std::vector<std::vector<RankCall>> calls;  // By rank.
};

// Runs the tasks again without a clock, in a random order that streams, notifies and queue pairs allow.
// Returns false if it hangs.
bool Replay(const Recording& recording, uint64_t seed, Observer& observer);

}  // namespace hcclsim
