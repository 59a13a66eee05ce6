#include "models/nic/nic.h"

namespace hcclsim {
namespace {

using hccl::TaskKind;

// An event's tag is twice its connection, plus this once the head's bytes have moved.
constexpr uint32_t kMoved = 1;

}  // namespace

void Nic::Post(const hccl::Task& request, CompletionListener* listener, uint32_t cookie) {
  if (request.connection >= queue_pairs_.size()) queue_pairs_.resize(interconnect_.connections().size());
  QueuePair& queue_pair = queue_pairs_[request.connection];
  const bool idle = queue_pair.head == kNone;
  const Request entry{request, listener, engine_.now(), cookie};
  if (idle && request.kind == TaskKind::kRdmaRecord && costs_.instant_notifies &&
      interconnect_.IsUp(request.connection)) {
    Complete(entry, engine_.now());
    return;
  }

  uint32_t slot = first_free_;
  if (slot == kNone) {
    slot = static_cast<uint32_t>(requests_.size());
    requests_.push_back(entry);
  } else {
    first_free_ = requests_[slot].next;
    requests_[slot] = entry;
  }
  (idle ? queue_pair.head : requests_[queue_pair.tail].next) = slot;
  queue_pair.tail = slot;
  if (!idle) return;
  queue_pair.head_since = engine_.now();
  Advance(request.connection);
}

void Nic::Handle(uint32_t tag) {
  const hccl::ConnectionId connection = tag / 2;
  if (tag % 2 == kMoved) CompleteHead(connection);
  Advance(connection);
}

inline Duration Nic::LatencyOf(const hccl::Task& request) {
  if (request.kind == TaskKind::kRdmaRecord && costs_.instant_notifies) return {};
  Connections& connections = interconnect_.connections();
  const Duration out = connections.PathOf(request.connection, Direction::kOut).latency;
  return hccl::ReadsPeer(request.kind) ? out + connections.PathOf(request.connection, Direction::kIn).latency
                                       : out;
}

void Nic::Advance(hccl::ConnectionId connection) {
  while (queue_pairs_[connection].head != kNone) {
    const Request& head = requests_[queue_pairs_[connection].head];
    const Duration arrival = head.posted + LatencyOf(head.task);
    if (arrival > engine_.now()) {
      engine_.At(arrival, {this, 2 * connection});
      return;
    }
    if (head.task.size > 0 || !interconnect_.IsUp(connection)) {
      const double wire_bytes = static_cast<double>(head.task.size) / costs_.rdma_efficiency;
      interconnect_.Send(connection, DirectionOf(head.task), wire_bytes, {this, (2 * connection) + kMoved});
      return;
    }
    CompleteHead(connection);
  }
}

inline void Nic::CompleteHead(hccl::ConnectionId connection) {
  const uint32_t slot = queue_pairs_[connection].head;
  // It stays at the head meanwhile, so that a listener that posts does not start the queue pair a second
  // time.
  Complete(requests_[slot], queue_pairs_[connection].head_since);
  QueuePair& queue_pair = queue_pairs_[connection];
  queue_pair.head = requests_[slot].next;
  queue_pair.head_since = engine_.now();
  requests_[slot].next = first_free_;
  first_free_ = slot;
}

inline void Nic::Complete(const Request& request, Duration start) {
  if (request.task.kind == TaskKind::kRdmaRecord) {
    notifies_.Record(request.task);
  } else {
    ++tally_.transfers;
    tally_.Note(interconnect_.connections()[request.task.connection].peer, request.task, engine_.now());
  }
  if (request.listener != nullptr)
    request.listener->OnCompletion(hccl::Task(request.task), request.cookie, start);
}

}  // namespace hcclsim
