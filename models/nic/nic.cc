#include "models/nic/nic.h"

#include <utility>

namespace hcclsim {

void Nic::AddQueuePairs() {
  queue_pair_count_ = static_cast<uint32_t>(interconnect_.connections().size());
  queue_pairs_.resize(queue_pair_count_);
}

Nic::Request& Nic::NewRequest() { return requests_.emplace_back(); }

[[gnu::flatten]] void Nic::Handle(uint32_t tag) {
  const hccl::ConnectionId connection = tag / 2;
  bool head_has_moved = tag % 2 == 1;
  const Duration now = engine_.now();
  for (Request* head = queue_pairs_[connection].head; head != nullptr; head_has_moved = false) {
    if (head->arrival > now) {
      engine_.At(head->arrival, {this, 2 * connection});
      return;
    }
    if (!head_has_moved && (head->task.size > 0 || !interconnect_.IsUp(connection))) {
      const double wire_bytes = static_cast<double>(head->task.size) / costs_.rdma_efficiency;
      interconnect_.Send(connection, DirectionOf(head->task), wire_bytes, {this, (2 * connection) + 1});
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
  if (request.kind == hccl::TaskKind::kRdmaRecord) {
    notifies_.Record(request);
    return;
  }
  ++tally_.transfers;
  tally_.Note(interconnect_.connections()[request.connection].peer, engine_.now(), Tally::WeightOf(request));
}

}  // namespace hcclsim
