#include "hccl_core/collective/schedule_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "hccl_core/types/errors.h"

namespace hccl {
namespace {

constexpr int kMostSteps = 1 << 20;
constexpr int kMostSlices = 1 << 20;

// Indexed by Goal, and by Action.
constexpr std::array kGoalNames = {"reduce_scatter", "all_gather", "all_reduce", "scatter",
                                   "gather",         "broadcast",  "reduce"};
constexpr std::array kActionNames = {"kCopy", "kReduce", "kReduceAfter", "kCollect"};

std::string Describe(int self, const Move& move) {
  const auto& [first, count, part, parts] = move.slices;
  return fmt::format("member {} {} {}{}{} {} member {}", self, move.is_send ? "sends" : "receives",
                     parts != 1 || part != 0 ? fmt::format("part {} of {} of ", part, parts) : "",
                     count == 1 ? "slice " : fmt::format("{} slices from ", count), first,
                     move.is_send ? "to" : "from", move.peer);
}

// One strand of a stage, for all members.
class StrandCheck {
 public:
  StrandCheck(const Level& level, const Stage& stage, int root, int strand)
      : algorithm_(*level.algorithm),
        pass_(stage.pass),
        team_{.size = level.size,
              .root = root,
              .strand = strand,
              .ordered = level.ordered,
              .any_layout = stage.any_layout,
              .group_starts = level.group_starts} {}

  void Run() {
    if (algorithm_.member_at != nullptr) PlaceRoot();
    slices_ = SlicesOf(0);
    std::vector<int> steps;
    for (int self = 0; self < team_.size; ++self) {
      if (SlicesOf(self) != slices_) Fail("`slices` differs between members");
      steps.push_back(pass_.schedule->steps(SeenBy(self)));
      RequireWithin("the number of steps", steps.back(), 0, kMostSteps);
    }
    const int longest = std::ranges::max(steps);
    Step step;
    for (k_ = 0; k_ < longest; ++k_) {
      for (int self = 0; self < team_.size; ++self) {
        const int own_steps = steps[static_cast<size_t>(self)];
        if (k_ >= own_steps) continue;
        pass_.Fill(SeenBy(self), k_, own_steps, step);
        for (const Move& move : step.moves()) Add(self, move);
      }
      RequireMatched();
    }
  }

 private:
  // What both ends of a move must agree on. The sender comes first.
  using Words = std::tuple<int, int, int, int, int, int, Action, bool, int>;
  struct Balance {
    int sends = 0;                               // Less the receives.
    std::array<std::pair<int, Move>, 2> stated;  // By whether it is the send.
  };

  [[noreturn]] void Fail(const std::string& complaint) const {
    throw InvalidParamsException(fmt::format("algorithm {}, {} among {} members{}{}: {}", algorithm_.name,
                                             kGoalNames[static_cast<size_t>(pass_.goal)], team_.size,
                                             pass_.backwards ? " (its opposite, run backwards)" : "",
                                             k_ >= 0 ? fmt::format(", step {}", k_) : "", complaint));
  }
  void RequireWithin(const char* what, int value, int least, int most) const {
    if (value < least || value > most)
      Fail(fmt::format("{} is {}; expected {} to {}", what, value, least, most));
  }

  Team SeenBy(int self) const {
    Team team = team_;
    team.self = self;
    return team;
  }

  int SlicesOf(int self) const {
    const bool own_count = team_.any_layout && algorithm_.slices != nullptr;
    const int slices = own_count ? algorithm_.slices(SeenBy(self)) : team_.size;
    RequireWithin("the number of slices", slices, 1, kMostSlices);
    if (slices != team_.size && (algorithm_.member_at != nullptr || algorithm_.overlaps_staging))
      Fail("member_at and overlaps_staging need one slice per member");
    return slices;
  }

  void PlaceRoot() {
    const auto order_for = [&](int self) {
      std::vector<int> order;
      order.reserve(static_cast<size_t>(team_.size));
      for (int position = 0; position < team_.size; ++position)
        order.push_back(algorithm_.member_at(SeenBy(self), position));
      return order;
    };
    std::vector<int> order = order_for(0);
    for (int self = 1; self < team_.size; ++self) {
      if (order_for(self) != order) Fail("member_at differs between members");
    }
    team_.root = static_cast<int>(std::ranges::find(order, team_.root) - order.begin());
    std::ranges::sort(order);
    for (int member = 0; member < team_.size; ++member) {
      if (order[static_cast<size_t>(member)] != member) Fail("member_at must give every member once");
    }
  }

  std::string Objection(int self, const Move& move) const {
    const auto& [first, count, part, parts] = move.slices;
    if (move.peer < 0 || move.peer >= team_.size || move.peer == self)
      return fmt::format("another member, from 0 to {}", team_.size - 1);
    if (first < 0 || first >= slices_ || count < 0 || count > slices_)
      return fmt::format("slices from 0 to {}", slices_ - 1);
    if (part < 0 || part >= parts) return "a part below the number of parts";
    if (move.action > Action::kCollect) return "one of the four actions";
    if (move.action == Action::kCollect && algorithm_.collect_room == CollectRoom::kNone)
      return "a collect_room for kCollect";
    return "";
  }

  void Add(int self, const Move& move) {
    if (const std::string expected = Objection(self, move); !expected.empty())
      Fail(fmt::format("{}; expected {}", Describe(self, move), expected));
    const auto& [first, count, part, parts] = move.slices;
    const auto [sender, receiver] = move.is_send ? std::pair(self, move.peer) : std::pair(move.peer, self);
    Balance& balance = balances_[{sender, receiver, first, count, part, parts, move.action, move.leaf,
                                  team_.ordered && pass_.Reduces() ? move.turn : 0}];
    balance.sends += move.is_send ? 1 : -1;
    balance.stated[move.is_send ? 1 : 0] = {self, move};
  }

  void RequireMatched() {
    for (const auto& [words, balance] : balances_) {
      if (balance.sends == 0) continue;
      const auto& [self, move] = balance.stated[balance.sends > 0 ? 1 : 0];
      Fail(
          fmt::format("{} ({}), but that member states no such move; expected the same slices, action, leaf "
                      "and turn on both sides",
                      Describe(self, move), kActionNames[static_cast<size_t>(move.action)]));
    }
    balances_.clear();
  }

  const Algorithm& algorithm_;
  Pass pass_;
  Team team_;
  int slices_ = 0;
  int k_ = -1;
  std::map<Words, Balance> balances_;
};

}  // namespace

void CheckSchedules(const Level& level, const Stage& stage, int root) {
  for (int strand = 0; strand < level.algorithm->strands; ++strand)
    StrandCheck(level, stage, root, strand).Run();
}

}  // namespace hccl
