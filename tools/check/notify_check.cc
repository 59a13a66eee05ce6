#include "tools/check/notify_check.h"

#include <fmt/core.h>

#include <bit>

namespace hcclsim {

inline NotifyCheck::Bit& NotifyCheck::BitOf(hccl::NotifyId notify, int bit) {
  if (bit > 0) return counters_[notify].bits[static_cast<size_t>(bit)];
  if (notify >= plain_.size()) plain_.resize(notify + 1);
  return plain_[notify];
}

inline void NotifyCheck::RequireTaken(const Bit& bit, const Site& post) {
  if (!findings_.Wants(FailureKind::kLostNotify, post.label)) return;
  if (!bit.is_set && order_.Precedes(bit.wait.moment, post.moment)) return;
  findings_.Add(FailureKind::kLostNotify, post.label,
                bit.is_set ? fmt::format("{} reaches a notify that still holds {}, so one of them is lost",
                                         findings_.Describe(post), findings_.Describe(bit.post))
                           : fmt::format("{} can reach its notify before {} has taken the previous post, and "
                                         "then one of them is lost",
                                         findings_.Describe(post), findings_.Describe(bit.wait)),
                {post.rank, post.peer});
}

void NotifyCheck::Post(const hccl::Task& task, ChainId chain, Site site) {
  site.moment = order_.Now(chain);
  if (const auto counter = counters_.find(task.notify()); counter != counters_.end()) {
    RequireTaken({.wait = counter->second.exact_wait}, site);
    if (task.kind == hccl::TaskKind::kStore) {
      for (const Bit& wiped : counter->second.bits) RequireTaken(wiped, site);
    }
  }
  if (task.kind == hccl::TaskKind::kStore) RequireTaken(BitOf(task.notify(), 0), site);
  for (uint32_t bits = task.bits(); bits != 0; bits &= bits - 1) {
    Bit& bit = BitOf(task.notify(), std::countr_zero(bits));
    site.moment = order_.Release(chain);
    RequireTaken(bit, site);
    bit.post = site;
    bit.is_set = true;
  }
}

void NotifyCheck::Wait(const hccl::Task& task, ChainId chain, Site site) {
  const Moment before = order_.Last(chain);
  const auto require_turn = [&](const Site& rival) {
    if (!findings_.Wants(FailureKind::kRace, site.label) || order_.Precedes(rival.moment, before)) return;
    findings_.Add(FailureKind::kRace, site.label,
                  fmt::format("{} can take the post that is meant for {}", findings_.Describe(site),
                              findings_.Describe(rival)),
                  {site.rank});
  };
  for (uint32_t bits = task.bits(); bits != 0; bits &= bits - 1) {
    Bit& bit = BitOf(task.notify(), std::countr_zero(bits));
    require_turn(bit.wait);
    site.moment = order_.Acquire(chain, bit.post.moment);
    bit.wait = site;
    bit.is_set = false;
  }
  if (task.kind == hccl::TaskKind::kWaitEqual) counters_[task.notify()].exact_wait = site;
}

void NotifyCheck::FindLeftSet() {
  const auto check = [&](const Bit& bit) {
    if (!bit.is_set) return;
    findings_.Add(
        FailureKind::kLostNotify, bit.post.label,
        fmt::format("nothing waits for {}, so its notify is left set", findings_.Describe(bit.post)),
        {bit.post.rank, bit.post.peer});
  };
  for (const Bit& bit : plain_) check(bit);
  for (const auto& [notify, counter] : counters_) {
    for (const Bit& bit : counter.bits) check(bit);
  }
}

}  // namespace hcclsim
