#include "models/diagnosis/mismatch.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "models/diagnosis/wording.h"

namespace hcclsim {
namespace {

using hccl::Call;
using hccl::RankId;

struct Field {
  std::string_view name;
  std::string (*of)(const Job& job);
};

std::string CountText(const Job& job) {
  const Call& call = *job.call;
  if (call.op == hccl::Op::kAllToAllV) return {};  // Each rank answers only for its own pairs.
  if (call.counts.empty()) return fmt::format("{}", call.count);
  return fmt::format("[{}]", fmt::join(call.counts, ", "));
}

// In the order in which a difference is blamed on them. All but the first are asked only of calls.
constexpr std::array<Field, 6> kFields = {{
    {"op", [](const Job& job) { return std::string(job.call ? Name(job.call->op) : "instructions"); }},
    {"data type",
     [](const Job& job) {
       return std::string(job.call->op == hccl::Op::kBarrier ? "" : Name(job.call->data_type));
     }},
    {"count", CountText},
    {"reduction",
     [](const Job& job) { return std::string(Reduces(job.call->op) ? Name(job.call->reduce_op) : ""); }},
    {"root",
     [](const Job& job) {
       return HasRoot(job.call->op) ? fmt::format("{}", job.group->ranks[job.call->root]) : "";
     }},
    {"algorithm", [](const Job& job) { return job.plan.name; }},
}};

Failure Mismatch(std::string message, std::vector<RankId> ranks) {
  return {FailureKind::kMismatch, "EI0005", std::move(message), Distinct(std::move(ranks))};
}

// A rank that skips a call meets each later one with its next.
std::string SkipHint(const Group& group, RankId odd, RankId usual) {
  const auto [fewer, more] =
      std::ranges::minmax({odd, usual}, {}, [&](RankId index) { return group.collectives[index].size(); });
  if (group.collectives[fewer].size() == group.collectives[more].size()) return "";
  return fmt::format(". Rank {} may have skipped a call: it makes {} on {}, and rank {} makes {}",
                     group.ranks[fewer], group.collectives[fewer].size(), group.name, group.ranks[more],
                     group.collectives[more].size());
}

std::optional<Failure> CompareField(const Field& field, const Group& group,
                                    const std::vector<const Work*>& calls) {
  constexpr size_t kLongestValue = 120;
  std::map<std::string, std::vector<RankId>> by_value;
  std::vector<RankId>* holders = nullptr;
  for (size_t i = 0; i < calls.size(); ++i) {
    if (i == 0 || calls[i]->job != calls[i - 1]->job) holders = &by_value[field.of(*calls[i]->job)];
    holders->push_back(group.ranks[calls[i]->index]);
  }
  if (by_value.size() == 1) return std::nullopt;

  std::vector<std::pair<std::string, std::vector<RankId>>> camps(by_value.begin(), by_value.end());
  std::ranges::stable_sort(camps, {}, [](const auto& camp) { return camp.second.size(); });
  const bool has_majority = camps.back().second.size() > camps[camps.size() - 2].second.size();
  std::vector<std::string> values;
  std::vector<RankId> odd_ranks;
  for (const auto& [value, ranks] : camps) {
    values.push_back(fmt::format("{:.{}}{} on {}", value, kLongestValue,
                                 value.size() > kLongestValue ? "..." : "", RanksText(ranks)));
    if (!has_majority || &ranks != &camps.back().second)
      odd_ranks.insert(odd_ranks.end(), ranks.begin(), ranks.end());
  }
  const auto usual = std::ranges::find(calls, camps.back().second.front(),
                                       [&](const Work* work) { return group.ranks[work->index]; });
  const std::string hint = SkipHint(group, group.index_of.at(odd_ranks.front()), (*usual)->index);
  return Mismatch(
      fmt::format("{}: the {} is {}{}", CallText(**usual), field.name, ShortList(values, ", but "), hint),
      std::move(odd_ranks));
}

std::optional<Failure> ComparePairCounts(const Group& group, const std::vector<const Work*>& calls) {
  const RankId size = group.communicator.size();
  std::vector<std::string> pairs;
  std::vector<RankId> ranks;
  for (const Work* sender : calls) {
    for (const Work* receiver : calls) {
      const uint64_t sent = PairCount(*sender->job->call, sender->index, receiver->index, size);
      const uint64_t expected = PairCount(*receiver->job->call, sender->index, receiver->index, size);
      if (sent == expected) continue;
      ranks.insert(ranks.end(), {group.ranks[sender->index], group.ranks[receiver->index]});
      pairs.push_back(fmt::format("rank {} sends {} to rank {}, which expects {}", group.ranks[sender->index],
                                  sent, ranks.back(), expected));
    }
  }
  if (pairs.empty()) return std::nullopt;
  return Mismatch(
      fmt::format("{}: the counts disagree: {}", CallText(*calls.front()), fmt::join(pairs, "; ")),
      std::move(ranks));
}

std::optional<Failure> CompareCollective(const Group& group, size_t sequence) {
  std::vector<const Work*> calls;
  for (const Work* work : CollectiveAt(group, sequence)) {
    if (work != nullptr) calls.push_back(work);
  }
  const Job& first = *calls.front()->job;
  if (std::ranges::all_of(calls, [&](const Work* work) { return work->job == &first; })) return std::nullopt;
  for (const Field& field : kFields) {
    if (std::optional<Failure> failure = CompareField(field, group, calls)) return failure;
    if (!first.call) return std::nullopt;
  }
  return first.call->op == hccl::Op::kAllToAllV ? ComparePairCounts(group, calls) : std::nullopt;
}

std::string MessageText(const Call& call, uint64_t count) {
  return fmt::format("count {} of {} in a {}", count, Name(call.data_type), Name(call.op));
}

void CompareMessages(const Group& group, std::vector<Failure>& failures) {
  using Half = std::pair<const Call*, uint64_t>;
  // By sender and receiver: the receives, and then the sends.
  std::map<std::pair<RankId, RankId>, std::array<std::vector<Half>, 2>> halves;
  for (RankId index = 0; index < group.messages.size(); ++index) {
    for (const Work* work : group.messages[index]) {
      for (const auto& [is_send, peer, count] : work->job->call->messages) {
        if (count == 0) continue;
        halves[is_send ? std::pair(index, peer) : std::pair(peer, index)][is_send ? 1 : 0].emplace_back(
            work->job->call.get(), count);
      }
    }
  }
  std::vector<std::string> pairs;
  std::vector<RankId> ranks;
  for (const auto& [pair, lists] : halves) {
    const auto agree = [](const Half& a, const Half& b) {
      return a.second == b.second && a.first->data_type == b.first->data_type &&
             (a.first->op == hccl::Op::kBatchSendRecv) == (b.first->op == hccl::Op::kBatchSendRecv);
    };
    const auto [receive, send] = std::ranges::mismatch(lists[0], lists[1], agree);
    if (receive == lists[0].end() || send == lists[1].end()) continue;
    ranks.insert(ranks.end(), {group.ranks[pair.first], group.ranks[pair.second]});
    pairs.push_back(fmt::format("message {} from rank {} has {}, but rank {} expects {}",
                                send - lists[1].begin() + 1, group.ranks[pair.first],
                                MessageText(*send->first, send->second), ranks.back(),
                                MessageText(*receive->first, receive->second)));
  }
  if (!pairs.empty())
    failures.push_back(
        Mismatch(fmt::format("on {}: {}", group.name, ShortList(pairs, "; ")), std::move(ranks)));
}

}  // namespace

std::vector<Failure> FindMismatches(const Group& group) {
  std::vector<Failure> failures;
  for (size_t sequence = 0, count = CollectiveCount(group); sequence < count && failures.empty();
       ++sequence) {
    if (std::optional<Failure> failure = CompareCollective(group, sequence))
      failures.push_back(*std::move(failure));
  }
  CompareMessages(group, failures);
  return failures;
}

std::vector<Work*> CollectiveAt(const Group& group, size_t sequence) {
  std::vector<Work*> calls;
  calls.reserve(group.collectives.size());
  for (const std::vector<Work*>& made : group.collectives)
    calls.push_back(sequence < made.size() ? made[sequence] : nullptr);
  return calls;
}

size_t CollectiveCount(const Group& group) {
  return std::ranges::max_element(group.collectives, {}, &std::vector<Work*>::size)->size();
}

std::string CallText(const Work& work) {
  const Job& job = *work.job;
  if (job.call && IsPointToPoint(job.call->op))
    return fmt::format("{} on {}", Name(job.call->op), job.group->name);
  return fmt::format("call {} on {} ({})", work.sequence + 1, job.group->name, kFields.front().of(job));
}

}  // namespace hcclsim
