#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "models/cluster/chip_profile.h"
#include "models/cluster/fabric_spec.h"
#include "models/cluster/fault_spec.h"

namespace hcclsim {

// Where a rank's device sits. Servers and superpods are numbered from 0 without gaps.
struct Placement {
  uint32_t superpod = 0;
  uint32_t server = 0;
  uint32_t device = 0;  // The physical id within the server.
};

struct ClusterSpec {
  ChipProfile chip;
  std::vector<Placement> ranks;
  // The pairs of device ids that have a cable in every server, when a topology file replaces the chip's mesh.
  std::optional<std::vector<std::pair<uint32_t, uint32_t>>> direct_links;
  // With them, the device ids that reach the server's switch, sorted.
  std::vector<uint32_t> switched_devices;
  FabricSpec fabric;
  std::vector<FaultSpec> faults;
  uint64_t seed = 1;
};

// A cluster that cannot be built. `key` is the scenario key at fault, such as "faults.0.link".
class SpecError : public std::runtime_error {
 public:
  SpecError(std::string key, const std::string& message) : runtime_error(message), key_(std::move(key)) {}

  const std::string& key() const { return key_; }

 private:
  std::string key_;
};

}  // namespace hcclsim
