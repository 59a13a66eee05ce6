#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tools/scenario/scenario.h"

namespace hcclsim {

inline constexpr std::array<std::string_view, 3> kTunedVariables = {"HCCL_ALGO", "HCCL_BUFFSIZE",
                                                                    "HCCL_RDMA_QPS_PER_CONNECTION"};
// Indexed like kTunedVariables. An empty one is unset.
using TunedValues = std::array<std::string, kTunedVariables.size()>;

// The position of each knob. All zeros is HCCL's default.
using Setting = std::vector<size_t>;

// What HCCL's variables can change about one scenario.
class Knobs {
 public:
  explicit Knobs(const Scenario& scenario);

  Setting Default() const { return Setting(knobs_.size()); }
  // In doubles, as the product may be huge.
  double Combinations() const;
  std::vector<Setting> All() const;
  // Those that differ from `setting` in one knob at most.
  std::vector<Setting> Around(const Setting& setting) const;

  TunedValues ValuesOf(const Setting& setting) const;
  // The staging buffers of the device with the most communicators.
  hccl::Bytes MemoryFor(hccl::Bytes buffer_size) const { return buffer_size * buffers_per_device_; }
  hccl::Bytes MemoryOf(const Setting& setting) const;
  // The default, with the largest buffer up to its own that fits; the smallest if none does.
  Setting DefaultWithin(hccl::Bytes memory) const;

 private:
  struct Knob {
    std::string op;  // HCCL_ALGO's key.
    std::vector<std::string> positions;
  };

  void AddAlgorithmKnobs(const Scenario& scenario);

  // The buffer size, the queue pairs, and then for each op its lower levels and its level 2.
  std::vector<Knob> knobs_;
  hccl::Bytes buffers_per_device_ = 0;
};

}  // namespace hcclsim
