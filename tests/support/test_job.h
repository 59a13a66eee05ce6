#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <numeric>
#include <vector>

#include "models/simulation.h"
#include "shape.h"

namespace hcclsim {

inline ClusterSpec ClusterOf(const ChipProfile& chip, const Shape& shape) {
  ClusterSpec cluster{.chip = chip};
  ForDevices(shape, [&](uint32_t superpod, uint32_t server, uint32_t device) {
    cluster.ranks.push_back({superpod, server, device});
  });
  return cluster;
}

// A simulation with one communicator of all ranks, which keeps the tasks that moved bytes between ranks.
class TestJob : Observer {
 public:
  struct Message {
    hccl::RankId from;
    hccl::RankId to;
    uint64_t count;
  };

  explicit TestJob(const ClusterSpec& cluster, const hccl::Settings& settings = {},
                   SimulationOptions options = {})
      : simulation(cluster, settings, options), ranks(cluster.ranks.size()) {
    std::iota(ranks.begin(), ranks.end(), 0U);
    world = simulation.AddCommunicator("world", ranks);
    simulation.Observe(*this);
  }

  TestJob& Everyone(const hccl::Call& call, Label label = 0) {
    const auto shared = std::make_shared<const hccl::Call>(call);
    for (const hccl::RankId rank : ranks) simulation.Enqueue({rank, 0, label}, world, shared);
    return *this;
  }

  // One batch_send_recv on each rank that the messages name. Counts are of int8.
  TestJob& Batch(const std::vector<Message>& messages) {
    std::vector<hccl::Call> calls(ranks.size(),
                                  {.op = hccl::Op::kBatchSendRecv, .data_type = hccl::DataType::INT8});
    for (const auto& [from, to, count] : messages) {
      calls[from].messages.push_back({true, to, count});
      calls[to].messages.push_back({false, from, count});
    }
    for (const hccl::RankId rank : ranks) {
      if (!calls[rank].messages.empty())
        simulation.Enqueue({rank}, world, std::make_shared<const hccl::Call>(calls[rank]));
    }
    return *this;
  }

  // In microseconds. The run must succeed.
  double Time() {
    outcome = simulation.Run();
    for (const Failure& failure : outcome.failures) ADD_FAILURE() << failure.message;
    return outcome.time.InMicroseconds();
  }

  hccl::Bytes BytesMoved() const {
    hccl::Bytes bytes = 0;
    for (const TaskEvent& transfer : transfers) bytes += transfer.task.size;
    return bytes;
  }

  Simulation simulation;
  std::vector<hccl::RankId> ranks;
  CommunicatorId world = 0;
  Outcome outcome;
  std::vector<TaskEvent> transfers;

 private:
  void OnTask(const TaskEvent& event) override {
    if (hccl::MovesData(event.task.kind) && event.peer != event.rank && event.TookEffect())
      transfers.push_back(event);
  }
};

}  // namespace hcclsim
