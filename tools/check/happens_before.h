#pragma once

#include <cstdint>
#include <vector>

#include "tools/check/arena.h"

namespace hcclsim {

// What runs in order: a hardware stream or a queue pair.
using ChainId = uint32_t;
// A stretch of a chain: at most one edge in, then any work, then at most one edge out. Edges lead to higher
// numbers, and 0 means none.
using Moment = uint32_t;

// The order that holds under every schedule, built as one schedule unfolds.
class HappensBefore {
 public:
  ChainId AddChain();

  // The moment of work that the chain does now.
  Moment Now(ChainId chain) {
    const Chain& state = chains_[chain];
    return state.is_sealed ? Extend(chain, 0) : state.last;
  }
  // Ends the chain's present moment, and returns it for one Acquire.
  Moment Release(ChainId chain) {
    const Moment moment = Now(chain);
    chains_[chain].is_sealed = true;
    return moment;
  }
  // All that the chain does from now on comes after `released`.
  Moment Acquire(ChainId chain, Moment released) { return moments_[released].to = Extend(chain, released); }
  Moment Last(ChainId chain) const { return chains_[chain].last; }

  // Whether work done at `earlier` is over, under every schedule, before work that is now done at `later`.
  bool Precedes(Moment earlier, Moment later) {
    if (earlier == 0 || earlier == later) return true;
    return earlier < later && (moments_[earlier].chain == moments_[later].chain || Search(earlier, later));
  }

 private:
  struct Node {
    ChainId chain = 0;
    Moment previous = 0;
    Moment next = 0;
    Moment from = 0;
    Moment to = 0;
  };
  struct Chain {
    Moment last = 0;
    bool is_sealed = true;
    Moment known = 0;  // The latest answer: this precedes `known_at`, and so the rest of the chain.
    Moment known_at = 0;
    // What the search of this number has found: from `first_after` on the chain follows the earlier moment,
    // and up to `last_before` it precedes the later one.
    uint64_t search = 0;
    Moment first_after = 0;
    Moment last_before = 0;
  };
  // Along one chain, up to where another walk has begun.
  struct Walk {
    Moment at = 0;
    Moment limit = 0;
  };

  Moment Extend(ChainId chain, Moment from);
  bool Search(Moment earlier, Moment later);
  bool Meet();
  Chain& Visit(Moment moment);
  bool ReachForwards(Moment moment);
  bool ReachBackwards(Moment moment);

  Arena<Node> moments_;
  std::vector<Chain> chains_;

  uint64_t search_ = 0;
  Moment earlier_ = 0;
  Moment later_ = 0;
  std::vector<Walk> forwards_;
  std::vector<Walk> backwards_;
};

}  // namespace hcclsim
