#pragma once

#include "test_job.h"
#include "topology/test_cluster.h"

namespace hcclsim {

// Times are in microseconds, and a megabyte takes 1000 / rate of them.
inline constexpr uint64_t kMegabyte = 1'000'000;
inline constexpr double kExact = 1e-5;

// A mesh at 10 GB/s and 1 us, and a switch at 20 GB/s and NICs at 25 GB/s whose paths take 2 us. Tasks cost
// nothing.
inline ChipProfile RoundChip(hccl::DevType family, uint32_t mesh_devices = 8) {
  return {.family = family,
          .max_devices_per_server = 16,
          .mesh = MeshWiring{mesh_devices, TestLink(10)},
          .server_switch = SwitchWiring{TestLink(20), LinkType::kPcie},
          .nic = TestLink(25)};
}

}  // namespace hcclsim
