#pragma once

#include <array>

#include "hccl_core/platform/task.h"
#include "models/cluster/chip_profile.h"

namespace hcclsim {

// How long each kind of task holds its stream before it takes effect or moves its first byte, paths apart.
class TaskCosts {
 public:
  TaskCosts(const DeviceCosts& device, const ExpansionCosts& expansion) {
    using enum hccl::TaskKind;
    for (size_t index = 0; index < setup_.size(); ++index) {
      const auto kind = static_cast<hccl::TaskKind>(index);
      setup_[index] = expansion.per_task;
      if (hccl::IsRdma(kind)) {
        setup_[index] += device.doorbell;
      } else if (kind == kPeerRecord) {
        setup_[index] += device.remote_notify;
      } else if (hccl::MovesData(kind)) {
        setup_[index] += kind == kKernelReduce ? device.kernel_setup : device.sdma_setup;
      }
    }
  }

  Duration SetupOf(hccl::TaskKind kind) const { return setup_[static_cast<size_t>(kind)]; }

 private:
  std::array<Duration, static_cast<size_t>(hccl::TaskKind::kSync) + 1> setup_;
};

}  // namespace hcclsim
