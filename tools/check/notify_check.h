#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "hccl_core/platform/task.h"
#include "tools/check/findings.h"

namespace hcclsim {

// Orders each wait after its post, and proves that every schedule pairs them alike. A run that ends then
// shows that all do, so there is no deadlock. Each bit of a counter is a notify of its own.
class NotifyCheck {
 public:
  NotifyCheck(HappensBefore& order, Findings& findings) : order_(order), findings_(findings) {}

  void Post(const hccl::Task& task, ChainId chain, Site site);
  void Wait(const hccl::Task& task, ChainId chain, Site site);
  // Once all has run.
  void FindLeftSet();

 private:
  // The latest post and the latest wait.
  struct Bit {
    Site post;
    Site wait;
    bool is_set = false;
  };
  struct Counter {
    std::array<Bit, 32> bits;  // Bit 0 is in `plain_`.
    Site exact_wait;           // The latest wait for an exact value, which any other bit would have spoilt.
  };

  Bit& BitOf(hccl::NotifyId notify, int bit);
  void RequireTaken(const Bit& bit, const Site& post);

  HappensBefore& order_;
  Findings& findings_;
  std::vector<Bit> plain_;
  std::map<hccl::NotifyId, Counter> counters_;
};

}  // namespace hcclsim
