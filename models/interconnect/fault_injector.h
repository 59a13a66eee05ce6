#pragma once

#include <cstdint>
#include <vector>

#include "models/interconnect/background_traffic.h"
#include "models/interconnect/cabling.h"
#include "models/interconnect/tracked_transfers.h"

namespace hcclsim {

// Carries the fault timeline out on the network, as the clock reaches each change.
class FaultInjector final : sim::Handler {
 public:
  // Must be the first to schedule events, so that a fault applies before the transfers of its instant.
  FaultInjector(Cabling& cabling, TrackedTransfers& transfers, BackgroundTraffic& background);

 private:
  // Any other tag is a fault's number.
  static constexpr uint32_t kTick = 0xFFFFFFFF;
  static constexpr uint32_t kSettle = 0xFFFFFFFE;

  struct Repeating {
    uint32_t fault = 0;
    bool holds = false;
  };

  void Handle(uint32_t tag) override;
  void Tick();
  void Settle();
  void Apply(uint32_t index);
  void ApplyTo(CableId cable);

  Cabling& cabling_;
  TrackedTransfers& transfers_;
  BackgroundTraffic& background_;
  std::vector<Repeating> repeating_;
  uint32_t ticks_ = 0;
  bool ticked_ = false;
  bool settling_ = false;
  bool routes_changed_ = false;
};

}  // namespace hcclsim
