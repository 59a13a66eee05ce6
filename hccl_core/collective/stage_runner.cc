#include "hccl_core/collective/stage_runner.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace hccl {
namespace {

using enum InstructionType;

// Enough to spread the cost of resuming, and few enough that all ranks' tasks stay in the cache.
constexpr int kPlainStepsAtOnce = 4;

// One strand of a stage.
class StrandRunner {
 public:
  StrandRunner(const RankCall& rank, const Round& round, const RankStage& stage, Strand& strand, int index)
      : stage_(stage),
        rank_(rank),
        round_(round),
        strand_(strand),
        algorithm_(*stage.level->algorithm),
        exchange_(rank.scratch->exchange),
        staging_(rank.staging()),
        order_(rank.plan->in_rank_order ? nullptr : rank.communicator->hierarchy().order.data()),
        channel_(stage.first_channel + static_cast<uint32_t>(index)),
        self_(stage.team.self) {
    Team& team = stage_.team;
    team.strand = index;
    if (index == 1 && algorithm_.second_strand_uses_nic) channel_ += Communicator::kFirstNicChannel;
    team.self = PositionOf(team.self);
    team.root = PositionOf(team.root);
    steps_ = stage_.pass.schedule->steps(team);
    if (stage_.loads) loaded_.resize(static_cast<size_t>(stage_.partition.count()));
  }

  int steps() const { return steps_; }

  void EmitStep(int k) {
    if (stage_.loads) LoadAround(k);
    if (stage_.stores) StoreAround(k);
    std::vector<Move>& moves = MovesOf(k, rank_.scratch->step);
    const bool takes_turns = stage_.team.ordered && stage_.pass.Reduces();
    if (takes_turns) std::ranges::stable_sort(moves, {}, &Move::turn);
    for (size_t i = 0; i < moves.size(); ++i) {
      if (takes_turns && i > 0 && moves[i].turn != moves[i - 1].turn)
        exchange_.Emit(strand_, rank_.reduction());
      Add(moves[i]);
    }
    if (collected_.size() > 0) ReduceCollected(std::exchange(collected_, {}));
    exchange_.Emit(strand_, rank_.reduction(), !stage_.pass.schedule->lockstep || k + 1 == steps_);
    if (stage_.stores && k + 1 == steps_)
      StoreArrivalsOf(k, [&](Copy copy) { strand_.Emit(copy.AsInstruction()); });
  }

  // Whether EmitPlainSteps() serves: the same two neighbours each step, and nothing to do but move one slice.
  bool FindPlainNeighbours() {
    if (!stage_.pass.schedule->lockstep || stage_.loads || stage_.stores || algorithm_.strands > 1)
      return false;
    for (const Move& move : MovesOf(0, rank_.scratch->step))
      (move.is_send ? next_ : previous_) = &LinkTo(move.peer);
    const auto reduces_inline = [&](const Link* link) {
      return strand_.interpreter().capabilities().ReducesOver(link->port, rank_.reduction());
    };
    return next_->port.IsP2P() == previous_->port.IsP2P() &&
           (!stage_.pass.Reduces() || (reduces_inline(next_) && reduces_inline(previous_)));
  }

  // What EmitStep() would emit for steps [first, end), which are not the last, at a quarter of the cost. Long
  // rings spend nearly all their time here.
  [[gnu::flatten]] void EmitPlainSteps(int first, int end) {
    const bool pulls = previous_->port.IsP2P();
    const Rendezvous moving{strand_.interpreter(), pulls ? *previous_ : *next_, strand_.leader()};
    const Rendezvous serving{strand_.interpreter(), pulls ? *next_ : *previous_, strand_.leader()};
    const Address source = (pulls ? moving.link.remote_scratch : staging_) + round_.staging_base();
    const Address target = (pulls ? staging_ : moving.link.remote_scratch) + round_.staging_base();
    const InstructionType type =
        stage_.pass.Reduces() ? (pulls ? READ_REDUCE : WRITE_REDUCE) : (pulls ? READ : WRITE);
    const Reduction reduction = rank_.reduction();
    for (int k = first; k < end; ++k) {
      const std::vector<Move>& moves = MovesOf(k, rank_.scratch->step);
      const Range range = stage_.partition.Slice(
          (moves.front().is_send == pulls ? moves.back() : moves.front()).slices.first);
      serving.Offer();
      moving.Begin();
      moving.EndWith(type, {source + range.begin, target + range.begin, range.size()}, reduction);
      serving.AwaitEnd(false);
    }
  }

 private:
  int MemberAt(int position) const {
    return algorithm_.member_at != nullptr ? algorithm_.member_at(stage_.team, position) : position;
  }
  int PositionOf(int member) const {
    if (algorithm_.member_at == nullptr) return member;
    int position = 0;
    while (MemberAt(position) != member) ++position;
    return position;
  }

  std::vector<Move>& MovesOf(int k, Step& step) const {
    stage_.pass.Fill(stage_.team, k, steps_, step);
    return step.moves();
  }

  const Link& LinkTo(int peer) const {
    const int position = stage_.first_position + (MemberAt(peer) * stage_.level->stride);
    const RankId rank = order_ != nullptr ? order_[position] : static_cast<RankId>(position);
    return rank_.communicator->LinkBetween(rank_.rank, rank, channel_);
  }

  // This strand's part of the slice at `position`.
  Range PartOfSlice(int position) const {
    const Range slice = stage_.partition.Slice(MemberAt(position));
    return algorithm_.strands == 1 ? slice
                                   : Partition::Aligned(slice, algorithm_.strands).Slice(stage_.team.strand);
  }

  bool TouchesUser(const Move& move, const Link& link) const {
    return move.leaf && (stage_.loads || stage_.stores) && !link.port.IsRdma();
  }

  bool EndsInOutput(const Move& move) const {
    return stage_.reduces_into_output && !move.is_send && move.slices.first == stage_.team.self;
  }

  void Add(const Move& move) {
    const auto& [first, count, part, parts] = move.slices;
    const int slices = stage_.partition.count();
    if (algorithm_.strands == 1 && parts == 1) {
      Add(move, stage_.partition.Slice(first, std::min(count, slices - first)));
      if (first + count > slices) Add(move, stage_.partition.Slice(0, first + count - slices));
      return;
    }
    for (int i = 0; i < count; ++i)
      Add(move, Partition::Aligned(PartOfSlice((first + i) % slices), parts).Slice(part));
  }

  [[gnu::flatten]] void Add(const Move& move, Range range) {
    if (range.size() == 0 && !stage_.pass.schedule->lockstep) return;
    const Link& link = LinkTo(move.peer);
    const bool touches_user = TouchesUser(move, link);
    const bool sender_moves = touches_user ? stage_.loads : !link.port.IsP2P();
    const bool inline_reduce = move.action == Action::kReduce &&
                               strand_.interpreter().capabilities().ReducesOver(link.port, rank_.reduction());

    const Bytes place = round_.StagingOffset(range.begin);
    Bytes arrival = place;
    if (move.action == Action::kCollect) {
      arrival = SlotOffset(move.is_send ? self_ : MemberAt(move.peer), range);
      if (!move.is_send) collected_ = range;
    } else if (move.action != Action::kCopy && !inline_reduce) {
      arrival += rank_.landing_offset();
      if (!move.is_send) ReduceLocally(arrival, place, range.size());
    }

    const InstructionType write = inline_reduce ? WRITE_REDUCE : WRITE;
    if (move.is_send != sender_moves) {
      exchange_.Serve(link);
    } else if (touches_user) {
      MoveUserBytes(link, range, move.is_send ? write : READ, link.remote_scratch + arrival);
    } else if (move.is_send) {
      exchange_.Move(link, write, {staging_ + place, link.remote_scratch + arrival, range.size()});
    } else {
      const Address target =
          EndsInOutput(move) && range.size() > 0 ? round_.OutputAddress(range) : staging_ + arrival;
      exchange_.Move(link, inline_reduce ? READ_REDUCE : READ,
                     {link.remote_scratch + place, target, range.size()});
    }
  }

  [[gnu::noinline]] void MoveUserBytes(const Link& link, Range range, InstructionType type, Address remote) {
    exchange_.Move(link, type, {});  // An empty range still shakes hands.
    round_.ForPieces(
        type == READ ? UserBuffer::kOutput : UserBuffer::kInput, range, [&](Address user, Range piece) {
          const Address there = remote + piece.begin - range.begin;
          exchange_.Move(link, type,
                         type == READ ? Copy{there, user, piece.size()} : Copy{user, there, piece.size()});
        });
  }

  Bytes SlotOffset(int member, Range range) const {
    return rank_.landing_offset() + round_.staging_base() + (static_cast<Bytes>(member) * range.size());
  }

  [[gnu::noinline]] void ReduceLocally(Bytes from, Bytes into, Bytes size) {
    const bool by_sdma = strand_.interpreter().capabilities().ReducesInline(rank_.reduction());
    exchange_.Finally({by_sdma ? LOCAL_REDUCE : AICPU_REDUCE, nullptr, staging_ + from, staging_ + into, size,
                       rank_.reduction()});
  }

  void ReduceCollected(Range range) {
    const Bytes own = round_.StagingOffset(range.begin);
    const auto operand_of = [&](int member) { return member == self_ ? own : SlotOffset(member, range); };
    const Bytes sum = operand_of(0);
    for (int member = 1; member < stage_.team.size; ++member)
      ReduceLocally(operand_of(member), sum, range.size());
    if (sum != own) exchange_.Finally(Copy{staging_ + sum, staging_ + own, range.size()}.AsInstruction());
  }

  // Each slice is brought in one step before it is first needed.
  void LoadAround(int k) {
    if (k == 0) {
      const bool loads_all = algorithm_.first_strand_loads_at_once && stage_.team.strand == 0;
      for (int step = 0; step < (loads_all ? steps_ : 1); ++step)
        LoadFor(step, [&](Copy copy) { strand_.Emit(copy.AsInstruction()); });
    }
    if (k + 1 < steps_) LoadFor(k + 1, [&](Copy copy) { exchange_.CopyBeside(copy); });
  }

  template <typename Emit>
  void LoadFor(int k, Emit emit) {
    for (const Move& move : MovesOf(k, rank_.scratch->other_step)) {
      const auto slice = static_cast<size_t>(move.slices.first);
      if (loaded_[slice] || (move.is_send && TouchesUser(move, LinkTo(move.peer)))) continue;
      loaded_[slice] = true;
      const Range range = PartOfSlice(move.slices.first);
      round_.ForCopies(UserBuffer::kInput, range, [&](Copy copy) {
        if (EndsInOutput(move)) copy.target = round_.OutputAddress(range);
        if (copy.source != copy.target) emit(copy);
      });
    }
  }

  // What arrived in one step is copied out during the next. This member's own slice is there from the start,
  // and an all-reduce copies it out between its two halves.
  void StoreAround(int k) {
    const auto beside = [&](Copy copy) { exchange_.CopyBeside(copy); };
    if (k > 0) return StoreArrivalsOf(k - 1, beside);
    round_.ForCopies(UserBuffer::kOutput, PartOfSlice(stage_.team.self), [&](Copy copy) {
      rank_.call->op == Op::kAllReduce ? strand_.Emit(copy.AsInstruction()) : beside(copy);
    });
  }

  template <typename Emit>
  void StoreArrivalsOf(int k, Emit emit) {
    for (const Move& move : MovesOf(k, rank_.scratch->other_step)) {
      if (move.is_send || TouchesUser(move, LinkTo(move.peer))) continue;
      round_.ForCopies(UserBuffer::kOutput, PartOfSlice(move.slices.first), emit);
    }
  }

  RankStage stage_;  // With the team as this strand's schedule numbers it.
  const RankCall& rank_;
  const Round& round_;
  Strand& strand_;
  const Algorithm& algorithm_;
  Exchange& exchange_;
  Address staging_;
  const RankId* order_;
  uint32_t channel_;
  int self_;
  int steps_ = 0;
  const Link* previous_ = nullptr;
  const Link* next_ = nullptr;
  Range collected_;
  std::vector<bool> loaded_;
};

Steps RunStrand(const RankCall& rank, const Round& round, const RankStage& stage, Strand& strand, int index) {
  StrandRunner runner(rank, round, stage, strand, index);
  int k = 0;
  const int plain_steps = runner.FindPlainNeighbours() ? runner.steps() - 1 : 0;
  while (k < plain_steps) {
    const int first = std::exchange(k, std::min(plain_steps, k + kPlainStepsAtOnce));
    runner.EmitPlainSteps(first, k);
    co_yield StepDone{};
  }
  for (; k < runner.steps(); ++k) {
    runner.EmitStep(k);
    co_yield StepDone{};
  }
}

}  // namespace

Steps RunStage(const RankCall& rank, const Round& round, const RankStage& stage, Strand& strand) {
  const auto count = static_cast<uint32_t>(stage.level->algorithm->strands);
  if (count == 1) return RunStrand(rank, round, stage, strand, 0);
  std::vector<Steps> strands;
  strands.reserve(count);
  for (uint32_t index = 0; index < count; ++index) {
    strands.push_back(RunStrand(rank, round, stage, strand.Child(index, count), static_cast<int>(index)));
  }
  return Interleave(strand, std::move(strands));
}

}  // namespace hccl
