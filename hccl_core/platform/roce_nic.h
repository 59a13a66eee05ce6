#pragma once

#include <cstdint>

namespace hccl {

// The NIC behind one queue pair, as a kernel that fills the queues itself sees it. roce_queue.h has the
// formats.
class RoceNic {
 public:
  virtual ~RoceNic() = default;

  // Takes the entries up to the head in `doorbell`, an encoded Doorbell.
  virtual void RingDoorbell(uint64_t doorbell) = 0;

  // Stands for spinning on the completion queue: returns when a further completion has been written, or with
  // false if none ever will be.
  virtual bool AwaitCompletion() = 0;
};

}  // namespace hccl
