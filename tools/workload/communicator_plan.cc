#include "tools/workload/communicator_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <compare>
#include <map>
#include <set>

namespace hcclsim {
namespace {

using hccl::RankId;

// One rank's call.
struct Seat {
  RankId member = 0;
  StreamId stream = 0;
  hccl::Op op = hccl::Op::kBarrier;
  uint32_t step = 0;
  uint32_t joined_to = 0;  // An earlier seat of the same meeting, or this one if it is the first.
};

// Sorts a group's calls into meetings: a rank's k-th collective meets the others' k-th, and the k-th message
// that i sends to j meets the k-th that j receives from i. Empty calls meet nobody.
class Meetings {
 public:
  explicit Meetings(size_t members) : collectives_made_(members) {}

  void Add(Seat seat, const hccl::Call& call, bool is_empty) {
    const auto id = static_cast<uint32_t>(seats_.size());
    seat.joined_to = id;
    seats_.push_back(seat);
    if (is_empty) return;
    if (!hccl::IsPointToPoint(call.op)) Meet(collectives_, collectives_made_[seat.member]++, id);
    for (const hccl::Message& message : call.messages) {
      if (message.count == 0) continue;
      Channel& channel = channels_[message.is_send ? std::pair(seat.member, message.peer)
                                                   : std::pair(message.peer, seat.member)];
      Meet(channel.first_seats, message.is_send ? channel.sends++ : channel.receives++, id);
    }
  }

  const std::vector<Seat>& seats() const { return seats_; }

  uint32_t FirstSeatOf(uint32_t id) {
    while (seats_[id].joined_to != id) id = seats_[id].joined_to = seats_[seats_[id].joined_to].joined_to;
    return id;
  }

 private:
  struct Channel {
    std::vector<uint32_t> first_seats;
    uint32_t sends = 0;
    uint32_t receives = 0;
  };

  void Meet(std::vector<uint32_t>& first_seats, uint32_t turn, uint32_t id) {
    if (turn == first_seats.size()) first_seats.push_back(id);
    const uint32_t theirs = FirstSeatOf(first_seats[turn]);
    const uint32_t ours = FirstSeatOf(id);
    seats_[std::max(theirs, ours)].joined_to = std::min(theirs, ours);
  }

  std::vector<Seat> seats_;
  std::vector<uint32_t> collectives_;
  std::vector<uint32_t> collectives_made_;
  std::map<std::pair<RankId, RankId>, Channel> channels_;
};

// The stream on which a member sends, or receives, in a communicator. kInvalidRank stands for every member.
struct Lane {
  RankId member = hccl::kInvalidRank;
  bool sends = false;
  StreamId stream = 0;

  auto operator<=>(const Lane&) const = default;
};

// Meetings with equal lanes can share a communicator, since each lane's stream keeps them in order.
std::vector<Lane> LanesOf(const std::vector<Seat>& meeting, const Scenario& scenario) {
  const bool one_stream =
      std::ranges::all_of(meeting, [&](const Seat& seat) { return seat.stream == meeting[0].stream; });
  const bool has_collective_or_batch = std::ranges::any_of(
      meeting, [](const Seat& seat) { return seat.op != hccl::Op::kSend && seat.op != hccl::Op::kRecv; });
  if (one_stream) return {{.stream = meeting[0].stream}};

  std::map<std::pair<RankId, bool>, StreamId> streams;
  for (const Seat& seat : meeting) {
    for (const bool sends : {false, true}) {
      if (seat.op == (sends ? hccl::Op::kRecv : hccl::Op::kSend)) continue;
      const RankId member = has_collective_or_batch ? seat.member : hccl::kInvalidRank;
      if (streams.emplace(std::pair(member, sends), seat.stream).first->second == seat.stream) continue;
      scenario.document.Nearest(fmt::format("workload.{}.stream", seat.step))
          .Fail(
              "a batch_send_recv ties this call to one that the same rank makes on another stream; expected "
              "both on one stream, or in different groups");
    }
  }
  std::vector<Lane> lanes;
  lanes.reserve(streams.size());
  for (const auto& [key, stream] : streams) lanes.push_back({key.first, key.second, stream});
  return lanes;
}

std::string NameOf(const RankGroup& group, const std::vector<Lane>& lanes) {
  std::set<StreamId> streams;
  for (const Lane& lane : lanes) streams.insert(lane.stream);
  return fmt::format("{} (stream {})", group.name, fmt::join(streams, " and "));
}

}  // namespace

CommunicatorPlan::CommunicatorPlan(const Scenario& scenario) : by_step_(scenario.steps.size()) {
  std::vector<std::vector<size_t>> steps_of_group(scenario.groups.size());
  for (size_t step = 0; step < scenario.steps.size(); ++step) {
    if (!scenario.steps[step].calls.empty()) steps_of_group[scenario.steps[step].group].push_back(step);
  }
  for (size_t group = 0; group < steps_of_group.size(); ++group) {
    const std::vector<size_t>& steps = steps_of_group[group];
    const auto stream_of = [&](size_t step) { return scenario.steps[step].stream; };
    if (std::ranges::adjacent_find(steps, std::not_equal_to(), stream_of) != steps.end()) {
      SplitByStreams(scenario, group, steps);
    } else if (!steps.empty()) {
      for (const size_t step : steps) by_step_[step] = {static_cast<uint32_t>(communicators_.size())};
      communicators_.push_back({group, scenario.groups[group].name});
    }
  }
}

void CommunicatorPlan::SplitByStreams(const Scenario& scenario, size_t group,
                                      const std::vector<size_t>& steps) {
  Meetings meetings(scenario.groups[group].ranks.size());
  for (const size_t label : steps) {
    const Step& step = scenario.steps[label];
    const bool is_empty = step.calls.size() == 1 && hccl::IsEmpty(*step.calls[0]);
    for (size_t call = 0; call < step.callers.size() * step.repeat; ++call) {
      const size_t caller = call % step.callers.size();
      const hccl::Call& arguments = *step.CallOf(caller);
      meetings.Add({step.callers[caller], step.stream, arguments.op, static_cast<uint32_t>(label)}, arguments,
                   is_empty);
    }
  }

  const std::vector<Seat>& seats = meetings.seats();
  std::vector<std::vector<Seat>> by_first_seat(seats.size());
  for (uint32_t id = 0; id < seats.size(); ++id) by_first_seat[meetings.FirstSeatOf(id)].push_back(seats[id]);

  std::map<std::vector<Lane>, uint32_t> by_lanes;
  std::vector<uint32_t> communicator_of_meeting(seats.size());
  for (uint32_t id = 0; id < seats.size(); ++id) {
    if (!by_first_seat[id].empty()) {
      const auto [entry, is_new] =
          by_lanes.emplace(LanesOf(by_first_seat[id], scenario), communicators_.size());
      if (is_new) communicators_.push_back({group, NameOf(scenario.groups[group], entry->first)});
      communicator_of_meeting[id] = entry->second;
    }
    by_step_[seats[id].step].push_back(communicator_of_meeting[meetings.FirstSeatOf(id)]);
  }
}

}  // namespace hcclsim
