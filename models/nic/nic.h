#pragma once

#include <cstdint>
#include <deque>
#include <utility>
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
  void Post(const hccl::Task& request, CompletionListener* listener = nullptr, uint32_t cookie = 0) {
    if (request.connection >= queue_pair_count_) [[unlikely]]
      AddQueuePairs();
    QueuePair& queue_pair = queue_pairs_[request.connection];
    const bool is_instant = request.kind == hccl::TaskKind::kRdmaRecord && costs_.instant_notifies;
    if (is_instant && queue_pair.head == nullptr && listener == nullptr &&
        interconnect_.IsUp(request.connection)) {
      notifies_.Record(request);
      return;
    }
    Request& entry = first_free_ != nullptr ? *std::exchange(first_free_, first_free_->next) : NewRequest();
    entry.task = request;
    entry.next = nullptr;
    entry.arrival = is_instant ? engine_.now() : engine_.now() + LatencyOf(request);
    entry.listener = listener;
    entry.cookie = cookie;
    if (queue_pair.head != nullptr) {
      queue_pair.tail = queue_pair.tail->next = &entry;
      return;
    }
    queue_pair.head = queue_pair.tail = &entry;
    queue_pair.head_since = engine_.now();

    engine_.At(entry.arrival, {this, 2 * request.connection});
  }

  bool IsBusy(hccl::ConnectionId connection) const {
    return connection < queue_pair_count_ && queue_pairs_[connection].head != nullptr;
  }

 private:
  struct Request {
    hccl::Task task;
    Request* next = nullptr;
    Duration arrival;  // When it has waited out its latency.
    CompletionListener* listener = nullptr;
    uint32_t cookie = 0;
  };
  struct alignas(32) QueuePair {
    Request* head = nullptr;
    Request* tail = nullptr;
    Duration head_since;
  };

  Duration LatencyOf(const hccl::Task& request) {
    Connections& connections = interconnect_.connections();
    const Duration out = connections.PathOf(request.connection, Direction::kOut).latency;
    return hccl::ReadsPeer(request.kind)
               ? out + connections.PathOf(request.connection, Direction::kIn).latency
               : out;
  }
  void AddQueuePairs();
  Request& NewRequest();
  // The tag is twice the connection, plus one once the head's bytes have moved.
  void Handle(uint32_t tag) override;
  void TakeEffect(const hccl::Task& request);

  sim::Engine& engine_;
  DeviceCosts costs_;
  Interconnect& interconnect_;
  Notifies& notifies_;
  Tally& tally_;
  std::vector<QueuePair> queue_pairs_;
  uint32_t queue_pair_count_ = 0;
  std::deque<Request> requests_;
  Request* first_free_ = nullptr;
};

}  // namespace hcclsim
