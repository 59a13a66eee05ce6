#include "models/diagnosis/hang.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "models/diagnosis/mismatch.h"
#include "models/diagnosis/wording.h"

namespace hcclsim {
namespace {

using hccl::RankId;

constexpr size_t kMostCauses = 8;

bool IsMessage(const Work& work) { return work.job->call && IsPointToPoint(work.job->call->op); }

std::string RanksAre(const std::vector<RankId>& ranks) {
  return RanksText(ranks) + (Distinct(ranks).size() == 1 ? " is" : " are");
}

// The wait that holds a stream's call up, with waits for peers before those between its own queues.
const hccl::Task* WaitOf(const UserStream& stream) {
  const hccl::Task* local = nullptr;
  for (const auto& hardware : stream.hardware_streams()) {
    const hccl::Task* wait = hardware->BlockedOn();
    if (wait != nullptr && hccl::ConcernsPeer(*wait)) return wait;
    if (local == nullptr) local = wait;
  }
  return local;
}

// Who has yet to come to a call.
struct Missing {
  std::vector<RankId> absent;
  std::vector<const UserStream*> behind;  // Their streams have the call, after other work.
  std::vector<RankId> moving;             // If all have come: those whose data is still on its way.

  bool empty() const { return absent.empty() && behind.empty() && moving.empty(); }
};

// One stream's reason to stand still.
struct Hold {
  const UserStream* next = nullptr;  // Null: the chain ends here.
  const Missing* missing = nullptr;
  RankId peer = hccl::kInvalidRank;
  bool is_elsewhere = false;  // The peer is stuck in another call.
};

struct Cause {
  FailureKind kind = FailureKind::kDeadlock;
  std::string text;
  std::vector<RankId> culprits;
  std::vector<RankId> waiting;
  bool is_cycle = false;
  // The rest of the chain: who waits in which other call, for which of the stuck ranks.
  std::map<std::pair<std::string, RankId>, std::vector<RankId>> held;
};

class Chains {
 public:
  explicit Chains(Machine& machine) : connections_(machine.interconnect.connections()) {
    for (hccl::ConnectionId id = 0; id < connections_.size(); ++id) {
      if (machine.nic.IsBusy(id)) nic_peers_[connections_[id].rank].push_back(connections_[id].peer);
    }
  }

  void Follow(const UserStream& start) {
    Chain chain;
    const size_t fresh = causes_.size();
    const UserStream* stream = &start;
    for (; stream != nullptr && cause_of_.try_emplace(stream, fresh).second;
         stream = chain.back().second.next) {
      chain.emplace_back(stream, HoldOf(*stream));
    }
    size_t cause = stream != nullptr ? cause_of_[stream] : fresh;
    if (stream == nullptr) {
      // All the waiters of one call share its cause.
      const auto& [last, hold] = chain.back();
      if (hold.missing != nullptr) cause = cause_of_missing_.try_emplace(hold.missing, fresh).first->second;
      if (cause == fresh) causes_.push_back(DescribeEnd(*last, hold));
    } else if (cause == fresh) {
      causes_.push_back(DescribeCycle({std::ranges::find(chain, stream, &Link::first), chain.end()}));
    }
    for (const auto& [link, hold] : chain) {
      if (hold.is_elsewhere && !causes_[cause].is_cycle)
        causes_[cause].held[{CallText(*link->Current()), hold.peer}].push_back(link->rank());
      cause_of_[link] = cause;
      causes_[cause].waiting.push_back(link->rank());
    }
  }

  std::vector<Cause>& causes() { return causes_; }

 private:
  using Link = std::pair<const UserStream*, Hold>;
  using Chain = std::vector<Link>;

  Hold HoldOf(const UserStream& stream) {
    const Work& work = *stream.Current();
    const hccl::Task* wait = WaitOf(stream);
    const bool waits_for_peer = wait != nullptr && hccl::ConcernsPeer(*wait);
    const RankId peer = waits_for_peer ? connections_[wait->connection].peer : hccl::kInvalidRank;
    const Group& group = *work.job->group;
    const Work* partner = nullptr;
    const Missing* missing = nullptr;
    if (!IsMessage(work)) {
      missing = &MissingFrom(work);
      if (waits_for_peer && missing->absent.empty())
        partner = group.collectives[group.index_of.at(peer)][work.sequence];
    } else if (waits_for_peer) {
      partner = PartnerOf(work, group.index_of.at(peer), *wait);
      Missing& alone = missing_[&work];
      if (partner == nullptr) alone.absent = {peer};
      if (partner != nullptr && partner->state == Work::State::kQueued) alone.behind = {partner->stream};
      if (partner != nullptr && alone.behind.empty()) alone.moving = MovingAmong({&work, partner});
      missing = &alone;
    } else {
      missing = &(missing_[&work] = {.moving = MovingAmong({&work})});
    }

    if (!missing->empty()) {
      const auto blocked = std::ranges::find_if(
          missing->behind, [](const UserStream* other) { return WaitOf(*other) != nullptr; });
      if (!missing->absent.empty() || blocked == missing->behind.end()) return {.missing = missing};
      return {.next = *blocked, .peer = (*blocked)->rank(), .is_elsewhere = true};
    }
    const bool partner_waits =
        partner != nullptr && partner->state == Work::State::kRunning && WaitOf(*partner->stream) != nullptr;
    return {.next = partner_waits ? partner->stream : nullptr, .peer = peer};
  }

  // Ranks that wait for each other are not in deadlock while a stream or a NIC of theirs is at work.
  std::vector<RankId> MovingAmong(const std::vector<const Work*>& calls) {
    const auto is_at_work = [](const auto& own) { return !own->IsIdle() && own->BlockedOn() == nullptr; };
    std::vector<RankId> moving;
    for (const Work* work : calls) {
      const auto is_member = [&](RankId peer) { return work->job->group->index_of.contains(peer); };
      const auto& streams = work->stream->hardware_streams();
      const bool stream_moves =
          work->state == Work::State::kRunning &&
          (WaitOf(*work->stream) == nullptr || std::ranges::any_of(streams, is_at_work));
      if (stream_moves || std::ranges::any_of(nic_peers_[work->stream->rank()], is_member))
        moving.push_back(work->stream->rank());
    }
    return moving;
  }

  const Missing& MissingFrom(const Work& work) {
    const Group& group = *work.job->group;
    const auto [entry, is_new] = missing_from_.try_emplace({group.id, work.sequence});
    if (!is_new) return entry->second;
    const std::vector<Work*> calls = CollectiveAt(group, work.sequence);
    for (size_t index = 0; index < calls.size(); ++index) {
      if (calls[index] == nullptr) {
        entry->second.absent.push_back(group.ranks[index]);
      } else if (calls[index]->state == Work::State::kQueued) {
        entry->second.behind.push_back(calls[index]->stream);
      }
    }
    if (entry->second.empty()) entry->second.moving = MovingAmong({calls.begin(), calls.end()});
    return entry->second;
  }

  // The peer's first unfinished call that has the other half of the message that `wait` belongs to.
  static const Work* PartnerOf(const Work& work, RankId peer, const hccl::Task& wait) {
    const Group& group = *work.job->group;
    const bool receiver_moves = group.communicator.TransportBetween(work.index, peer).IsP2P();
    const bool peer_sends = (wait.origin == hccl::InstructionType::WAIT_FIN) != receiver_moves;
    for (const Work* other : group.messages[peer]) {
      const auto matches = [&](const hccl::Message& message) {
        return message.peer == work.index && message.is_send == peer_sends;
      };
      if (other->state != Work::State::kDone && std::ranges::any_of(other->job->call->messages, matches))
        return other;
    }
    return nullptr;
  }

  static Cause DescribeEnd(const UserStream& stream, const Hold& hold) {
    const Work& work = *stream.Current();
    const std::string call = CallText(work);
    if (hold.missing != nullptr && !hold.missing->absent.empty()) {
      const std::vector<RankId>& absent = hold.missing->absent;
      const std::string what =
          IsMessage(work) ? fmt::format("the other half of rank {}'s {}", stream.rank(), call) : call;
      return {FailureKind::kDeadlock,
              fmt::format("{} absent, and will never make {}", RanksAre(absent), what), absent};
    }
    if (hold.missing != nullptr && !hold.missing->behind.empty()) {
      std::vector<RankId> late;
      late.reserve(hold.missing->behind.size());
      for (const UserStream* other : hold.missing->behind) late.push_back(other->rank());
      const UserStream& first = *hold.missing->behind.front();
      const std::string activity = first.Current()->job == nullptr ? "compute" : CallText(*first.Current());
      return {
          FailureKind::kTimeout,
          fmt::format("{} late for {}: {} is still in {} (step {})", RanksAre(late), call,
                      late.size() == 1 ? "it" : RanksText({first.rank()}), activity, first.Current()->label),
          late};
    }
    if (hold.missing != nullptr) {
      return {FailureKind::kTimeout,
              fmt::format("{} slow, and still moving data in {}", RanksAre(hold.missing->moving), call),
              hold.missing->moving};
    }
    if (hold.peer != hccl::kInvalidRank) {
      return {FailureKind::kDeadlock,
              fmt::format("rank {} has ended {} without the post that rank {} needs for its {}", hold.peer,
                          call, stream.rank(), Name(WaitOf(stream)->origin)),
              {hold.peer}};
    }
    return {FailureKind::kDeadlock,
            fmt::format("rank {} waits in {} for a queue of its own that never posts", stream.rank(), call),
            {stream.rank()}};
  }

  static Cause DescribeCycle(const Chain& cycle) {
    Cause cause{.is_cycle = true};
    std::vector<std::string> waits;
    for (const auto& [stream, hold] : cycle) {
      cause.culprits.push_back(stream->rank());
      waits.push_back(fmt::format("rank {} waits in {} for rank {}", stream->rank(),
                                  CallText(*stream->Current()), hold.peer));
    }
    cause.text = "wait cycle: " + ShortList(waits, "; ");
    return cause;
  }

  Connections& connections_;
  std::unordered_map<RankId, std::vector<RankId>> nic_peers_;  // Of the queue pairs with work left.
  std::vector<Cause> causes_;
  std::unordered_map<const UserStream*, size_t> cause_of_;
  std::unordered_map<const Missing*, size_t> cause_of_missing_;
  std::map<std::pair<CommunicatorId, uint32_t>, Missing> missing_from_;  // By collective.
  std::unordered_map<const Work*, Missing> missing_;                     // By message.
};

// Thousands of causes say no more than the first few do.
void MergeSurplus(std::vector<Cause>& causes) {
  if (causes.size() <= kMostCauses) return;
  Cause& rest = causes[kMostCauses - 1];
  rest.text += fmt::format("; and {} more such causes", causes.size() - kMostCauses);
  for (size_t i = kMostCauses; i < causes.size(); ++i) {
    rest.culprits.insert(rest.culprits.end(), causes[i].culprits.begin(), causes[i].culprits.end());
    rest.waiting.insert(rest.waiting.end(), causes[i].waiting.begin(), causes[i].waiting.end());
  }
  causes.resize(kMostCauses);
}

}  // namespace

std::vector<Failure> DiagnoseHang(const std::vector<const UserStream*>& stuck, Machine& machine,
                                  bool timed_out) {
  Chains chains(machine);
  for (const UserStream* stream : stuck) chains.Follow(*stream);
  MergeSurplus(chains.causes());
  std::vector<Failure> failures;
  for (Cause& cause : chains.causes()) {
    std::vector<std::string> links;
    links.reserve(cause.held.size());
    for (const auto& [place, ranks] : cause.held)
      links.push_back(fmt::format("{} held in {} by rank {}", RanksAre(ranks), place.first, place.second));
    if (!links.empty()) cause.text += ". In turn, " + ShortList(links, "; ");
    const std::string effect =
        timed_out
            ? fmt::format("Timeout at {} on {}", TimeText(machine.engine.now()), RanksText(cause.waiting))
            : fmt::format("With no timeout set, {} would wait for ever", RanksText(cause.waiting));
    failures.push_back(
        {cause.kind, "EI0002", cause.text + ". " + effect, Distinct(std::move(cause.culprits))});
  }
  return failures;
}

}  // namespace hcclsim
