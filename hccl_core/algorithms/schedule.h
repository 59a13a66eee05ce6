#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hccl {

// The ranks that run a schedule together, numbered from 0, as one of them sees it.
struct Team {
  int size = 1;
  int self = 0;
  int root = 0;
  // Which of the algorithm's strands this is.
  int strand = 0;
  // Receives that reduce into the same bytes must not run together: each needs a turn of its own.
  bool ordered = false;
  // The slices are gathered again afterwards, so member i need not end a reduce-scatter with slice i.
  bool any_layout = false;
  // For algorithms that ask for them: where each group of members starts, and then `size`.
  std::span<const int> group_starts;

  // `index` modulo the team's size.
  int Wrap(int index) const {
    if (index < 0) index += size;
    if (index >= size) index -= size;
    return index >= 0 && index < size ? index : ((index % size) + size) % size;
  }
  // The member `offset` places after this one.
  int Ahead(int offset) const { return Wrap(self + offset); }
  int FromRoot(int offset) const { return Wrap(root + offset); }
  int DistanceFromRoot() const { return Wrap(self - root); }
};

// `count` slices from `first` on, wrapping after the last; or, of each of them, part `part` of `parts`.
struct Slices {
  int first = 0;
  int count = 1;
  int part = 0;
  int parts = 1;
};

enum class Action : uint8_t {
  kCopy,
  kReduce,
  // Reduces once the step's transfers are over, so the same bytes may be sent in this step.
  kReduceAfter,
  // The receiver gets these slices from every other member in this step, and then reduces in member order.
  kCollect,
};

// The receiver's slices take in the sender's. Both members state the move, in the same step and the same
// words.
struct Move {
  int peer = 0;
  Slices slices;
  Action action = Action::kCopy;
  bool is_send = false;
  bool leaf = false;
  int turn = 0;

  // A reducing sender has not touched these slices, or a copying receiver never passes them on. They may then
  // come straight from the user's input, or go straight to the user's output.
  Move& Leaf() {
    leaf = true;
    return *this;
  }
  // Counts only when the team is ordered.
  Move& InTurn(int number) {
    turn = number;
    return *this;
  }
};

// The moves of one member in one step. They run together, and the next step starts when they are done.
class Step {
 public:
  [[gnu::flatten]] Move& Send(int peer, Slices slices, Action action = Action::kCopy) {
    return moves_.emplace_back() = {peer, slices, action, true};
  }
  [[gnu::flatten]] Move& Receive(int peer, Slices slices, Action action = Action::kCopy) {
    return moves_.emplace_back() = {peer, slices, action, false};
  }

  std::vector<Move>& moves() { return moves_; }

 private:
  std::vector<Move> moves_;
};

// Who sends which slices to whom, step by step. It knows nothing of bytes, buffers, links or streams.
struct Schedule {
  int (*steps)(const Team& team) = nullptr;
  void (*step)(const Team& team, int k, Step& step) = nullptr;
  // Every step sends one whole slice to the same member and receives one from the same member. They then
  // shake hands even over empty slices, and acknowledge only the last step.
  bool lockstep = false;

  explicit operator bool() const { return step != nullptr; }
};

// Common values for Schedule::steps.
inline int OneStep(const Team& /*team*/) { return 1; }
inline int StepPerPeer(const Team& team) { return team.size - 1; }
inline int StepPerDoubling(const Team& team) {
  int steps = 0;
  while ((1 << steps) < team.size) ++steps;
  return steps;
}

}  // namespace hccl
