#include "tools/check/findings.h"

#include <fmt/core.h>

#include <utility>

#include "hccl_core/instruction/listing.h"
#include "models/diagnosis/wording.h"

namespace hcclsim {

std::string Findings::Describe(const Site& site) const {
  if (site.actor == Site::Actor::kCallStart || site.actor == Site::Actor::kCallEnd) {
    return fmt::format("the {} of rank {}'s call (step {})",
                       site.actor == Site::Actor::kCallStart ? "start" : "end", site.rank, site.label);
  }
  if (const auto listed = listings_.find({site.label, site.rank}); listed != listings_.end()) {
    return fmt::format("rank {}'s {} at {}{}", site.rank, Name(site.instruction),
                       listed->second->Find(site.queue, site.task),
                       site.actor == Site::Actor::kNic ? " on the NIC" : "");
  }
  return fmt::format("rank {}'s {}{} (step {}, queue {}, task {}{})", site.rank, Name(site.instruction),
                     site.peer == site.rank ? "" : fmt::format(" with rank {}", site.peer), site.label,
                     site.queue, site.task, site.actor == Site::Actor::kNic ? ", on the NIC" : "");
}

bool Findings::IsNew(FailureKind kind, Label label) const {
  constexpr int kMostOfAKind = 8;
  int told = 0;
  for (const auto& [step, failure] : failures_) {
    if (failure.kind == kind && (step == label || ++told == kMostOfAKind)) return false;
  }
  return true;
}

void Findings::Add(FailureKind kind, Label label, std::string message,
                   const std::vector<hccl::RankId>& ranks) {
  if (IsNew(kind, label)) failures_.emplace_back(label, Failure{.kind = kind, .message = std::move(message)});
  for (auto& [step, failure] : failures_) {
    if (failure.kind == kind && step == label)
      failure.ranks.insert(failure.ranks.end(), ranks.begin(), ranks.end());
  }
}

std::vector<Failure> Findings::failures() const {
  std::vector<Failure> failures;
  for (const auto& [step, failure] : failures_)
    failures.emplace_back(failure).ranks = Distinct(failure.ranks);
  return failures;
}

}  // namespace hcclsim
