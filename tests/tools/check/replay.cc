#include "replay.h"

#include <deque>
#include <map>
#include <tuple>
#include <utility>

#include "sim/random.h"

namespace hcclsim {
namespace {

class Replayer {
 public:
  Replayer(const Recording& recording, uint64_t seed, Observer& observer)
      : recording_(recording), observer_(observer), random_(seed), ranks_(recording.calls.size()) {}

  // An actor runs on for a while, so that some get far ahead of others.
  bool Run() {
    observer_.OnCommunicator(recording_.communicator);
    for (hccl::RankId rank = 0; rank < ranks_.size(); ++rank) StartCall(rank);
    while (!actors_.empty()) {
      const auto count = static_cast<uint32_t>(actors_.size());
      const uint32_t first = random_.Below(count);
      uint32_t tried = 0;
      while (tried < count && !Step(actors_[(first + tried) % count])) ++tried;
      if (tried == count) break;
      for (uint32_t more = 1U << random_.Below(6); more > 1 && Step(actors_[(first + tried) % count]);)
        --more;
    }
    for (hccl::RankId rank = 0; rank < ranks_.size(); ++rank) {
      if (ranks_[rank].call < recording_.calls[rank].size()) return false;
    }
    return true;
  }

 private:
  using Actor = std::deque<TaskEvent>;
  struct Rank {
    size_t call = 0;
    size_t tasks_left = 0;
  };

  Actor& ActorOf(bool is_nic, uint32_t owner, uint32_t queue = 0) {
    const auto [entry, is_new] = actor_of_.try_emplace({is_nic, owner, queue}, actors_.size());
    return is_new ? actors_.emplace_back() : actors_[entry->second];
  }

  void StartCall(hccl::RankId rank) {
    if (ranks_[rank].call == recording_.calls[rank].size()) return;
    const Recording::RankCall& call = recording_.calls[rank][ranks_[rank].call];
    observer_.OnCallStart(call.event);
    for (uint32_t queue = 0; queue < call.queues.size(); ++queue) {
      ActorOf(false, rank, queue).assign(call.queues[queue].begin(), call.queues[queue].end());
      ranks_[rank].tasks_left += call.queues[queue].size();
    }
  }

  bool Step(Actor& actor) {
    if (actor.empty()) return false;
    TaskEvent event = actor.front();
    if (IsWait(event.task.kind) && !std::exchange(is_set_[event.task.notify()], false)) return false;
    if (IsRecord(event.task.kind) && event.TookEffect()) is_set_[event.task.notify()] = true;
    actor.pop_front();
    observer_.OnTask(event);
    if (event.on_nic) return true;
    event.on_nic = true;
    if (IsRdma(event.task.kind)) ActorOf(true, event.task.connection).push_back(event);
    if (Rank& rank = ranks_[event.rank]; --rank.tasks_left == 0) {
      observer_.OnCallEnd(recording_.calls[event.rank][rank.call++].event);
      StartCall(event.rank);
    }
    return true;
  }

  const Recording& recording_;
  Observer& observer_;
  sim::Random random_;
  std::vector<Rank> ranks_;
  std::deque<Actor> actors_;
  std::map<std::tuple<bool, uint32_t, uint32_t>, size_t> actor_of_;
  std::map<hccl::NotifyId, bool> is_set_;
};

}  // namespace

void Recording::OnCommunicator(const CommunicatorEvent& event) {
  communicator = event;
  calls.resize(event.ranks.size());
}

void Recording::OnTask(const TaskEvent& event) {
  if (event.on_nic) return;
  auto& queues = calls[event.rank].back().queues;
  if (event.queue >= queues.size()) queues.resize(event.queue + 1);
  queues[event.queue].push_back(event);
}

bool Replay(const Recording& recording, uint64_t seed, Observer& observer) {
  return Replayer(recording, seed, observer).Run();
}

}  // namespace hcclsim
