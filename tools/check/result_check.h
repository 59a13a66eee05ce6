#pragma once

#include <span>
#include <vector>

#include "models/device/device.h"
#include "models/observer.h"
#include "tools/check/numbering.h"
#include "tools/check/shadow_memory.h"

namespace hcclsim {

// Gives each call its inputs in shadow memory, and at its end holds the buffers to the op's meaning.
class ResultCheck {
 public:
  // One rank's inputs to a call that has started.
  struct Inputs {
    uint32_t origin = 0;  // Of a collective.
    std::vector<std::pair<DeviceRange, Content>> parts;
  };

  ResultCheck(ShadowMemory& memory, Provenance& provenance, Findings& findings)
      : memory_(memory), provenance_(provenance), findings_(findings) {}

  // `members` are the communicator's cluster ranks, and must outlive this.
  Inputs Start(const CallEvent& event, std::span<const hccl::RankId> members, const Site& site);
  void End(const CallEvent& event, std::span<const hccl::RankId> members, const Inputs& inputs);

 private:
  bool Holds(const CallEvent& event, DeviceRange extent, const Content& expected);

  ShadowMemory& memory_;
  Provenance& provenance_;
  Findings& findings_;
  Numbering numbering_;
};

inline bool SharesBuffer(const CallEvent& event) {
  return event.input >> kOffsetBits == event.output >> kOffsetBits;
}

}  // namespace hcclsim
