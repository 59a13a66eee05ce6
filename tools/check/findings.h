#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "hccl_core/instruction/instruction_type.h"
#include "models/observer.h"
#include "models/outcome.h"
#include "tools/check/happens_before.h"

namespace hcclsim {

// A task, or an end of a call, as a report names it.
struct Site {
  enum class Actor : uint8_t { kStream, kNic, kCallStart, kCallEnd };

  Moment moment = 0;
  Label label = 0;
  uint32_t task = 0;  // Its place among the tasks of its queue in that call, from 0.
  hccl::QueueId queue = 0;
  uint16_t rank = 0;
  uint16_t peer = 0;
  hccl::InstructionType instruction = hccl::InstructionType::STREAM_SYNC;
  Actor actor = Actor::kStream;
};
static_assert(hccl::kMaxRanks <= 1U << 16U);

// What a proof has found. One fault sets off many like it, so only the first of a kind in a step is told.
class Findings {
 public:
  // Whether Add would keep the message. Searches that could only repeat a finding are spared.
  bool Wants(FailureKind kind, Label label) const { return failures_.empty() || IsNew(kind, label); }
  // If the step has such a finding already, that gains the ranks.
  void Add(FailureKind kind, Label label, std::string message, const std::vector<hccl::RankId>& ranks);
  std::vector<Failure> failures() const;

  // As in "rank 3's Write with rank 4 (step 0, queue 1, task 17, on the NIC)", or in its program's words.
  std::string Describe(const Site& site) const;
  void KeepListing(const CallEvent& event) {
    if (event.listing) listings_.try_emplace({event.label, event.rank}, event.listing);
  }

 private:
  bool IsNew(FailureKind kind, Label label) const;

  std::vector<std::pair<Label, Failure>> failures_;
  std::map<std::pair<Label, hccl::RankId>, std::shared_ptr<const hccl::Listing>> listings_;
};

}  // namespace hcclsim
