#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/interconnect/background_traffic.h"
#include "models/interconnect/cabling.h"
#include "models/outcome.h"

namespace hcclsim {

// Follows each transfer from its start to its end, so that it can be delayed, rerouted, stalled and observed.
class TrackedTransfers final : sim::Handler {
 public:
  // A transfer that finds no path for `patience` stops the engine.
  TrackedTransfers(Cabling& cabling, BackgroundTraffic& background, Duration patience)
      : cabling_(cabling), background_(background), patience_(patience) {}

  // `done` may be empty.
  void Send(hccl::ConnectionId connection, Direction direction, double bytes, Duration delay,
            sim::Callback done);
  void CopyInside(hccl::RankId rank, double bytes, sim::Callback done);
  // A cable or a device has gone down or come up.
  void RerouteAll();

  // Whether a fault could change anything before the engine's next event.
  bool AnyUnderWay() const;
  // Set while some transfer has no path.
  std::optional<Failure> Unreachable() const;

 private:
  enum class Stage : uint8_t { kFree, kDelayed, kStalled, kMoving };

  struct Transfer {
    Stage stage = Stage::kFree;
    bool inside = false;
    Direction direction = Direction::kOut;
    hccl::RankId rank = 0;  // Whose task it is.
    hccl::ConnectionId connection = 0;
    sim::FlowId flow = 0;
    double bytes = 0;  // What was left when it last started or stopped.
    sim::Callback done;
    std::span<const sim::Hop> hops;
    Duration sent;
    Duration stalled_at;
    std::optional<CableId> cut_by;
  };

  void Handle(uint32_t tag) override;
  uint32_t Admit(hccl::RankId rank, double bytes, sim::Callback done);
  std::span<const sim::Hop> HopsOf(const Transfer& transfer) const;
  void Reroute(uint32_t slot);
  void Stall(uint32_t slot);
  void Stop(uint32_t slot, double bytes_left, bool arrived);
  bool WillGiveUp(const Transfer& transfer) const;
  FlowEvent EventOf(uint32_t slot) const;

  Cabling& cabling_;
  BackgroundTraffic& background_;
  Duration patience_;
  std::vector<Transfer> transfers_;
  std::vector<uint32_t> free_slots_;
};

}  // namespace hcclsim
