#pragma once

#include <cstdint>
#include <vector>

#include "hccl_core/types/id_map.h"
#include "models/interconnect/cabling.h"

namespace hcclsim {

// Random delays. A draw depends on the seed, on who draws and on how often it has drawn before, and so not on
// the order of events.
class Jitter {
 public:
  Jitter(Cabling& cabling, uint64_t seed);

  bool empty() const { return faults_.empty(); }
  Duration OfTransfer(hccl::ConnectionId id, Direction direction, double bytes);
  Duration OfCompute(hccl::RankId rank, Duration work);

 private:
  template <typename Applies>
  Duration Draw(uint64_t who, Duration undisturbed, const Applies& applies);

  Cabling& cabling_;
  uint64_t seed_;
  std::vector<uint32_t> faults_;
  hccl::IdMap<uint64_t, uint64_t> draws_;
};

}  // namespace hcclsim
