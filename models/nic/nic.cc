#include "models/nic/nic.h"

#include <utility>

namespace hcclsim {
namespace {

using hccl::TaskKind;

// An event's tag is twice its connection, plus this once the head's bytes have moved.
constexpr uint32_t kMoved = 1;

}  // namespace

[[gnu::flatten]] void Nic::Post(const hccl::Task& request, CompletionListener* listener, uint32_t cookie) {
  if (request.connection >= queue_pairs_.size()) [[unlikely]]
    queue_pairs_.resize(interconnect_.connections().size());
  QueuePair& queue_pair = queue_pairs_[request.connection];
  const bool idle = queue_pair.head == nullptr;
  const Duration latency = LatencyOf(request);
  if (idle && request.kind == TaskKind::kRdmaRecord && latency == Duration{} && listener == nullptr &&
      interconnect_.IsUp(request.connection)) {
    notifies_.Record(request);
    return;
  }

  Request* const entry =
      first_free_ != nullptr ? std::exchange(first_free_, first_free_->next) : &requests_.emplace_back();
  *entry = {request, nullptr, engine_.now() + latency, listener, cookie};
  (idle ? queue_pair.head : queue_pair.tail->next) = entry;
  queue_pair.tail = entry;
  if (!idle) return;
  queue_pair.head_since = engine_.now();
  if (latency == Duration{}) {
    Advance(request.connection, false);
  } else {
    engine_.At(entry->arrival, {this, 2 * request.connection});
  }
}

void Nic::Handle(uint32_t tag) { Advance(tag / 2, tag % 2 == kMoved); }

inline Duration Nic::LatencyOf(const hccl::Task& request) {
  if (request.kind == TaskKind::kRdmaRecord && costs_.instant_notifies) return {};
  Connections& connections = interconnect_.connections();
  const Duration out = connections.PathOf(request.connection, Direction::kOut).latency;
  return hccl::ReadsPeer(request.kind) ? out + connections.PathOf(request.connection, Direction::kIn).latency
                                       : out;
}

[[gnu::flatten, gnu::noinline]] void Nic::Advance(hccl::ConnectionId connection, bool head_has_moved) {
  const Duration now = engine_.now();
  for (Request* head = queue_pairs_[connection].head; head != nullptr; head_has_moved = false) {
    if (head->arrival > now) {
      engine_.At(head->arrival, {this, 2 * connection});
      return;
    }
    if (!head_has_moved && (head->task.size > 0 || !interconnect_.IsUp(connection))) {
      const double wire_bytes = static_cast<double>(head->task.size) / costs_.rdma_efficiency;
      interconnect_.Send(connection, DirectionOf(head->task), wire_bytes, {this, (2 * connection) + kMoved});
      return;
    }
    TakeEffect(head->task);
    // It stays at the head meanwhile, so that a listener that posts does not start the queue pair a second
    // time.
    if (head->listener != nullptr)
      head->listener->OnCompletion(head->task, head->cookie, queue_pairs_[connection].head_since);
    QueuePair& queue_pair = queue_pairs_[connection];
    queue_pair.head_since = now;
    queue_pair.head = std::exchange(head->next, first_free_);
    first_free_ = std::exchange(head, queue_pair.head);
  }
}

inline void Nic::TakeEffect(const hccl::Task& request) {
  if (request.kind == TaskKind::kRdmaRecord) {
    notifies_.Record(request);
    return;
  }
  ++tally_.transfers;
  tally_.Note(interconnect_.connections()[request.connection].peer, engine_.now(), Tally::WeightOf(request));
}

}  // namespace hcclsim
