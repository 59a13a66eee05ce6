#include "models/nic/queue_consumer.h"

#include <fmt/core.h>

#include <utility>

#include "hccl_core/types/errors.h"

namespace hcclsim {

using hccl::CompletionStatus;

QueueConsumer::QueueConsumer(Machine& machine, const MemoryRegions& regions, hccl::ConnectionId connection,
                             hccl::QueueRings rings, uint32_t first)
    : machine_(machine),
      regions_(regions),
      connection_(connection),
      rings_(rings),
      completed_(rings.Advance(first, 0)),
      taken_(completed_),
      head_(completed_) {}

void QueueConsumer::RingDoorbell(uint64_t doorbell) {
  const hccl::Doorbell bell = hccl::Doorbell::Decode(doorbell);
  const uint32_t outstanding = rings_.Distance(completed_, bell.head);
  if (bell.qpn != connection_ || outstanding > rings_.capacity() ||
      outstanding < rings_.Distance(completed_, head_)) {
    throw hccl::InvalidParamsException(
        fmt::format("queue pair {} at head {} got a doorbell for queue pair {} and head {}", connection_,
                    head_, bell.qpn, bell.head));
  }
  WaitOutDoorbell();
  head_ = rings_.Advance(bell.head, 0);
  while (taken_ != head_ && failure_ == CompletionStatus::kSuccess) {
    const std::optional<hccl::WorkRequest> request =
        hccl::DecodeWorkRequest(rings_.send().Slot(taken_), rings_.send().Owner(taken_));
    failure_ = Check(request);
    if (failure_ == CompletionStatus::kSuccess) Post(*request);
  }
  FailTheRest();
}

bool QueueConsumer::AwaitCompletion() {
  if (completed_ == taken_) return false;
  awaits_completion_ = true;
  machine_.engine.Run();
  return !std::exchange(awaits_completion_, false);
}

void QueueConsumer::WaitOutDoorbell() {
  sim::Engine& engine = machine_.engine;
  const Duration end = engine.now() + machine_.chip.device.doorbell;
  if (end > engine.now()) engine.At(end, {this});
  while (engine.now() < end) engine.Run();
}

void QueueConsumer::Handle(uint32_t /*tag*/) { machine_.engine.Stop(); }

CompletionStatus QueueConsumer::Check(const std::optional<hccl::WorkRequest>& request) const {
  if (!request) return CompletionStatus::kBadRequest;
  const Connection& ends = machine_.interconnect.connections()[connection_];
  if (!regions_.AllowsLocal(ends.rank, request->lkey, {request->local, request->length})) {
    return CompletionStatus::kLocalProtection;
  }
  return regions_.AllowsRemote(ends.peer, request->rkey, {request->remote, request->length})
             ? CompletionStatus::kSuccess
             : CompletionStatus::kRemoteAccess;
}

void QueueConsumer::Post(const hccl::WorkRequest& request) {
  const bool reads = request.opcode == hccl::RoceOpcode::kRead;
  taken_ = rings_.Advance(taken_, 1);
  machine_.nic.Post({.kind = reads ? hccl::TaskKind::kRdmaRead : hccl::TaskKind::kRdmaWrite,
                     .origin = reads ? hccl::InstructionType::READ : hccl::InstructionType::WRITE,
                     .connection = connection_,
                     .source = reads ? request.remote : request.local,
                     .target = reads ? request.local : request.remote,
                     .size = request.length},
                    this);
}

void QueueConsumer::OnCompletion(const hccl::Task& request, uint32_t /*cookie*/, Duration start) {
  Connections& connections = machine_.interconnect.connections();
  const TaskEvent event = {.task = request,
                           .on_nic = true,
                           .rank = connections[connection_].rank,
                           .peer = connections[connection_].peer,
                           .link = connections.PathOf(connection_, DirectionOf(request)).type,
                           .start = start,
                           .end = machine_.engine.now()};
  for (Observer* observer : machine_.observers) observer->OnTask(event);
  WriteCompletion(CompletionStatus::kSuccess, request.size);
  FailTheRest();
  if (std::exchange(awaits_completion_, false)) machine_.engine.Stop();
}

void QueueConsumer::WriteCompletion(CompletionStatus status, hccl::Bytes length) {
  Encode(hccl::Completion{status, connection_, completed_, static_cast<uint32_t>(length)},
         rings_.completion().Owner(completed_), rings_.completion().Slot(completed_));
  completed_ = rings_.Advance(completed_, 1);
}

// Completions keep their order, so an error waits for the requests before it.
void QueueConsumer::FailTheRest() {
  while (failure_ != CompletionStatus::kSuccess && completed_ == taken_ && taken_ != head_) {
    WriteCompletion(std::exchange(failure_, CompletionStatus::kFlushed), 0);
    taken_ = completed_;
  }
}

}  // namespace hcclsim
