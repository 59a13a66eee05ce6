#include "tools/check/happens_before.h"

namespace hcclsim {

ChainId HappensBefore::AddChain() {
  chains_.emplace_back();
  return static_cast<ChainId>(chains_.size() - 1);
}

Moment HappensBefore::Extend(ChainId chain, Moment from) {
  Chain& state = chains_[chain];
  const Moment moment = moments_.Add({.chain = chain, .previous = state.last, .from = from});
  moments_[state.last].next = moment;
  state.is_sealed = false;
  return state.last = moment;
}

inline HappensBefore::Chain& HappensBefore::Visit(Moment moment) {
  Chain& chain = chains_[moments_[moment].chain];
  if (chain.search != search_) {
    chain.search = search_;
    chain.first_after = later_ + 1;
    chain.last_before = earlier_ - 1;
  }
  return chain;
}

inline bool HappensBefore::ReachForwards(Moment moment) {
  Chain& chain = Visit(moment);
  if (moment >= chain.first_after) return false;
  forwards_.push_back({moment, chain.first_after});
  chain.first_after = moment;
  return moment <= chain.last_before;
}

inline bool HappensBefore::ReachBackwards(Moment moment) {
  Chain& chain = Visit(moment);
  if (moment <= chain.last_before) return false;
  backwards_.push_back({moment, chain.last_before});
  chain.last_before = moment;
  return moment >= chain.first_after;
}

// Breadth first from both ends. Each is a few edges from a stream of the rank that owns the memory or the
// notify, and there the two meet however many steps lie between them.
inline bool HappensBefore::Meet() {
  for (size_t turn = 0; turn < forwards_.size() && turn < backwards_.size(); ++turn) {
    const Walk back = backwards_[turn];
    const Node& behind = moments_[back.at];
    if (behind.from >= earlier_ && ReachBackwards(behind.from)) return true;
    if (behind.previous > back.limit) backwards_.push_back({behind.previous, back.limit});

    const Walk forth = forwards_[turn];
    const Node& ahead = moments_[forth.at];
    if (ahead.to != 0 && ahead.to <= later_ && ReachForwards(ahead.to)) return true;
    if (ahead.next != 0 && ahead.next < forth.limit) forwards_.push_back({ahead.next, forth.limit});
  }
  return false;
}

bool HappensBefore::Search(Moment earlier, Moment later) {
  Chain& asking = chains_[moments_[later].chain];
  if (asking.known == earlier && asking.known_at <= later) return true;
  ++search_;
  earlier_ = earlier;
  later_ = later;
  forwards_.clear();
  backwards_.clear();
  ReachForwards(earlier);
  ReachBackwards(later);
  if (!Meet()) return false;
  asking.known = earlier;
  asking.known_at = later;
  return true;
}

}  // namespace hcclsim
