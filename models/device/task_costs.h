#pragma once

#include <array>

#include "hccl_core/platform/task.h"
#include "hccl_core/types/alignment.h"
#include "hccl_core/types/enum_set.h"
#include "models/cluster/chip_profile.h"

namespace hcclsim {

// What tasks cost under one way to expand calls, apart from their paths.
class TaskCosts {
 public:
  TaskCosts(const ChipProfile& chip, hccl::Expansion mode)
      : expansion_(chip.expansion[static_cast<size_t>(mode)]),
        unaligned_overhead_(mode == hccl::Expansion::kAiv ? 0 : chip.device.unaligned_overhead) {
    const DeviceCosts& device = chip.device;
    using enum hccl::TaskKind;
    for (size_t index = 0; index < setup_.size(); ++index) {
      const auto kind = static_cast<hccl::TaskKind>(index);

      if (hccl::IsRdma(kind)) {
        setup_[index] = device.doorbell;
      } else if (kind == kRecord || kind == kStore) {
        setup_[index] = expansion_.local_notify;
      } else if (kind == kPeerRecord) {
        setup_[index] = device.remote_notify;
      } else if (hccl::MovesData(kind)) {
        setup_[index] = kind == kKernelReduce ? device.kernel_setup : device.sdma_setup;
      }
      setup_[index] += expansion_.per_task;
      const bool depends_on_task = hccl::MovesData(kind) && !hccl::IsRdma(kind);
      if (depends_on_task || setup_[index] > Duration{}) timed_ = timed_ | Kinds{kind};
    }
  }

  using Kinds = hccl::EnumSet<hccl::TaskKind>;

  // The kinds that may take time before they take effect.
  Kinds timed() const { return timed_; }

  Bandwidth StreamRate(bool switched) const {
    return switched ? expansion_.stream_rate_switched : expansion_.stream_rate_direct;
  }
  double OverheadOf(const hccl::Task& task) const {
    return (task.source - task.target) % hccl::kTunedAlignment == 0 ? 0 : unaligned_overhead_;
  }
  // How long a task holds its stream before it takes effect, or moves its first byte.
  Duration SetupOf(hccl::TaskKind kind) const { return setup_[static_cast<size_t>(kind)]; }

 private:
  Kinds timed_;
  ExpansionCosts expansion_;
  double unaligned_overhead_;
  std::array<Duration, static_cast<size_t>(hccl::TaskKind::kSync) + 1> setup_;
};

}  // namespace hcclsim
