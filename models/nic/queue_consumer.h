#pragma once

#include <cstdint>

#include "hccl_core/platform/roce_nic.h"
#include "hccl_core/platform/roce_queue.h"
#include "models/machine.h"
#include "models/nic/memory_regions.h"

namespace hcclsim {

// The NIC's side of queues that a kernel fills itself: it checks the entries, hands them to a queue pair and
// writes the completions. The caller is the kernel, so the machine's clock runs while a call would block.
class QueueConsumer final : public hccl::RoceNic, CompletionListener, sim::Handler {
 public:
  // The connection's id is the qpn, and `first` is the counter of the first request. The machine must not run
  // on after this is destroyed with requests in flight.
  QueueConsumer(Machine& machine, const MemoryRegions& regions, hccl::ConnectionId connection,
                hccl::QueueRings rings, uint32_t first);
  QueueConsumer(const QueueConsumer&) = delete;
  QueueConsumer& operator=(const QueueConsumer&) = delete;

  // Throws hccl::InvalidParamsException for another qpn, or a head that overruns the queue.
  void RingDoorbell(uint64_t doorbell) override;
  bool AwaitCompletion() override;

 private:
  void WaitOutDoorbell();
  void Handle(uint32_t tag) override;
  hccl::CompletionStatus Check(const std::optional<hccl::WorkRequest>& request) const;
  void Post(const hccl::WorkRequest& request);
  void OnCompletion(const hccl::Task& request, uint32_t cookie, Duration start) override;
  void WriteCompletion(hccl::CompletionStatus status, hccl::Bytes length);
  void FailTheRest();

  Machine& machine_;
  const MemoryRegions& regions_;
  hccl::ConnectionId connection_;
  hccl::QueueRings rings_;
  // Counters, in order: requests from `completed_` to `taken_` are in flight, and those up to `head_`
  // committed.
  uint32_t completed_;
  uint32_t taken_;
  uint32_t head_;
  // What request `taken_` will complete with, once one has failed.
  hccl::CompletionStatus failure_ = hccl::CompletionStatus::kSuccess;
  bool awaits_completion_ = false;
};

}  // namespace hcclsim
