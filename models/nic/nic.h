#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "hccl_core/platform/task.h"
#include "models/interconnect/interconnect.h"
#include "models/notify/notifies.h"
#include "models/tally.h"

namespace hcclsim {

// Told of each work request that it asked to hear of, once that has taken effect.
class CompletionListener {
 public:
  // `start` is when the request reached the head of its queue pair.
  virtual void OnCompletion(const hccl::Task& request, uint32_t cookie, Duration start) = 0;

 protected:
  ~CompletionListener() = default;
};

// The queue pairs of all devices, one per RDMA connection. Requests complete in order. Each waits out its
// path's latency from the moment that it is posted, so a burst pays the latency once.
class Nic final : sim::Handler {
 public:
  Nic(sim::Engine& engine, const DeviceCosts& costs, Interconnect& interconnect, Notifies& notifies,
      Tally& tally)
      : engine_(engine), costs_(costs), interconnect_(interconnect), notifies_(notifies), tally_(tally) {}

  // `request` is one of the RDMA kinds.
  void Post(const hccl::Task& request, CompletionListener* listener = nullptr, uint32_t cookie = 0);

 private:
  struct Request {
    hccl::Task task;
    Request* next = nullptr;
    Duration arrival;  // When it has waited out its latency.
    CompletionListener* listener = nullptr;
    uint32_t cookie = 0;
  };
  struct QueuePair {
    Request* head = nullptr;
    Request* tail = nullptr;
    Duration head_since;
  };

  void Handle(uint32_t tag) override;
  Duration LatencyOf(const hccl::Task& request);
  void Advance(hccl::ConnectionId connection, bool head_has_moved);
  void TakeEffect(const hccl::Task& request);

  sim::Engine& engine_;
  DeviceCosts costs_;
  Interconnect& interconnect_;
  Notifies& notifies_;
  Tally& tally_;
  std::vector<QueuePair> queue_pairs_;
  std::deque<Request> requests_;
  Request* first_free_ = nullptr;
};

}  // namespace hcclsim
