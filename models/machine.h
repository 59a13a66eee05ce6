#pragma once

#include <vector>

#include "hccl_core/config/settings.h"
#include "models/cluster/cluster_spec.h"
#include "models/device/device.h"
#include "models/interconnect/interconnect.h"
#include "models/nic/nic.h"
#include "models/notify/notifies.h"
#include "models/observer.h"
#include "models/tally.h"
#include "sim/engine.h"

namespace hcclsim {

// The hardware of a cluster, on one clock.
struct Machine {
  // Throws SpecError.
  Machine(const ClusterSpec& cluster, const hccl::Settings& settings,
          NetworkKind network = NetworkKind::kFlow);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  sim::Engine engine;
  ChipProfile chip;
  Tally tally;
  Notifies notifies;
  Interconnect interconnect;
  Nic nic;
  std::vector<Device> devices;
  std::vector<Observer*> observers;
};

}  // namespace hcclsim
