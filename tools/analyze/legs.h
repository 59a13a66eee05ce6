#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "sim/engine.h"
#include "tools/analyze/why.h"

namespace hcclsim {

using LegId = uint32_t;

// A stretch of time on a chain of causes. It starts where the leg before it ends.
struct alignas(32) Leg {
  // In place of a share: a leg of no length, where a rank starts the step `subject`.
  static constexpr auto kStepStart = static_cast<Share>(kShareNames.size());
  static constexpr hccl::RankId kRankMask = 0xFFFFFF;

  Duration end;
  // Up to here it is latency, and only then `share`. This halves the legs of a transfer.
  Duration latency_end;
  LegId before = 0;
  uint32_t holders = 0;
  uint32_t subject = 0;  // For contention a link, and for a fault a BlameId.
  hccl::RankId rank : 24 = 0;
  Share share : 8 = kStepStart;
};

// The chains that may still turn out critical. They share their beginnings, and a leg goes with its last
// holder. A LegId that is passed by reference is such a holder.
class Legs {
 public:
  // Where all chains begin. Holding it costs nothing.
  static constexpr LegId kRoot = 0;

  Legs() { New(); }

  const Leg& operator[](LegId id) const { return (*blocks_[id / kBlock])[id % kBlock]; }
  Duration StartOfShare(const Leg& leg) const { return std::max((*this)[leg.before].end, leg.latency_end); }

  void Hold(LegId& holder, LegId leg) {
    if (holder == leg) return;
    ++At(leg).holders;
    Move(holder, leg);
  }
  // `leg` was held by something that no longer does.
  void Move(LegId& holder, LegId leg) {
    Release(holder);
    holder = leg;
  }

  // Does nothing if the chain has reached `end` already.
  void Extend(LegId& chain, Duration end, Share share, hccl::RankId rank, uint32_t subject = 0) {
    Leg& last = At(chain);
    if (end <= last.end) return;
    const bool own = last.holders == 1 && last.rank == rank;
    if (own && last.share == Share::kLatency) {
      last.latency_end = last.end;
      last.share = share;
      last.subject = subject;
    }
    if (own && last.share == share && last.subject == subject) {
      last.end = end;
    } else {
      Append(chain, end, share, rank, subject);
    }
  }
  void Append(LegId& chain, Duration end, Share share, hccl::RankId rank, uint32_t subject) {
    const LegId id = New();
    At(id) = {end, {}, chain, 1, subject, rank & Leg::kRankMask, share};
    chain = id;
  }

 private:
  static constexpr uint32_t kBlock = 2048;
  static constexpr uint32_t kMostLegs = uint32_t{1} << 27U;

  Leg& At(LegId id) { return (*blocks_[id / kBlock])[id % kBlock]; }

  // A free leg holds the one before it until it is used again. A dead chain is cold, and freeing it a leg at
  // a time lets each be fetched ahead.
  void Release(LegId id) {
    if (id == kRoot || --At(id).holders > 0) return;
    free_.push_back(id);
    __builtin_prefetch(&At(At(id).before), 1);
  }

  LegId New() {
    if (!free_.empty()) {
      const LegId id = free_.back();
      free_.pop_back();
      Release(At(id).before);
      return id;
    }
    if (made_ == kMostLegs) throw sim::Unsupported("following the critical path would take more than 4 GiB");
    if (made_ % kBlock == 0) blocks_.push_back(std::make_unique<std::array<Leg, kBlock>>());
    return made_++;
  }

  std::vector<std::unique_ptr<std::array<Leg, kBlock>>> blocks_;
  uint32_t made_ = 0;
  std::vector<LegId> free_;
};

}  // namespace hcclsim
