#include "tools/scenario/workload_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "tools/scenario/call_reader.h"
#include "tools/scenario/rank_set.h"

namespace hcclsim {
namespace {

using hccl::RankId;

std::vector<RankId> FirstRanks(size_t count) {
  std::vector<RankId> ranks(count);
  std::iota(ranks.begin(), ranks.end(), RankId{0});
  return ranks;
}

bool IsNumbered(const Field& stream) { return stream.Text().find_first_of("0123456789+-.") == 0; }

class WorkloadReader {
 public:
  explicit WorkloadReader(Scenario& scenario)
      : scenario_(scenario), rank_count_(static_cast<RankId>(scenario.cluster.ranks.size())) {}

  void Read() {
    AddGroup({std::string(kWorldGroup), FirstRanks(rank_count_)});
    uint64_t members = 0;
    for (const auto& [name, ranks] : scenario_.document["groups"].Entries()) {
      if (group_by_name_.contains(Fold(name))) ranks.Fail("there is a group of this name already");
      AddGroup({name, ReadRankSet(ranks, rank_count_)});
      members += indices_.back().size();
      if (members > kMaxGroupMembers)
        ranks.Fail(fmt::format("the groups pass the limit of {} members", kMaxGroupMembers));
    }
    const std::vector<Field> steps = scenario_.document["workload"].Items();
    for (const Field& step : steps) {
      if (const Field stream = step["stream"]; stream && IsNumbered(stream))
        used_streams_.insert(ReadStream(stream));
    }
    for (const Field& step : steps) scenario_.steps.push_back(ReadStep(step));
  }

 private:
  void AddGroup(RankGroup group) {
    group_by_name_[Fold(group.name)] = indices_.size();
    indices_.emplace_back(group);
    scenario_.groups.push_back(std::move(group));
  }

  size_t ReadGroup(const Field& field) const {
    if (const auto found = group_by_name_.find(Fold(field.Text())); found != group_by_name_.end())
      return found->second;
    std::vector<std::string_view> names;
    names.reserve(indices_.size());
    for (const RankGroup& group : scenario_.groups) names.emplace_back(group.name);
    return field.Choice(names);
  }

  // A name stands for the lowest number that nothing else uses.
  StreamId ReadStream(const Field& field) {
    if (IsNumbered(field)) return field.Count(0, kMaxStreams - 1);
    const auto [entry, is_new] = stream_by_name_.emplace(Fold(field.Text()), 0);
    while (is_new && !used_streams_.insert(entry->second).second) ++entry->second;
    if (entry->second >= kMaxStreams)
      field.Fail(fmt::format("more than the limit of {} streams", kMaxStreams));
    return entry->second;
  }

  // Nothing for compute.
  static std::optional<hccl::Op> ReadOp(const Field& field) {
    std::vector<std::string_view> keys = {"op", "name", "group", "ranks", "stream", "repeat"};
    std::vector<std::string_view> names(hccl::kOpNames.begin(), hccl::kOpNames.end());
    names.emplace_back("compute");
    const size_t index = field["op"].Choice(names);
    const auto op =
        index < hccl::kOpNames.size() ? std::optional(static_cast<hccl::Op>(index)) : std::nullopt;
    for (const std::string_view key : op ? CallKeys(*op) : std::vector<std::string_view>{"time"})
      keys.push_back(key);
    field.AllowKeys(keys);
    return op;
  }

  Step ReadStep(const Field& field) {
    const std::optional<hccl::Op> op = ReadOp(field);
    Step step;
    if (const Field name = field["name"]) step.name = name.Text();
    if (const Field group = field["group"]) step.group = ReadGroup(group);
    if (const Field stream = field["stream"]) step.stream = ReadStream(stream);
    if (const Field repeat = field["repeat"]) step.repeat = repeat.Count(1, kMaxCalls);
    const GroupIndex& group = indices_[step.group];
    if (const Field ranks = field["ranks"]) {
      step.callers = ReadRankSet(ranks, rank_count_);
      for (RankId& caller : step.callers) caller = group.IndexOf(caller, ranks);
    }
    if (op) {
      ReadCalls(field, *op, group, step, scenario_);
    } else {
      step.compute_time = field["time"].Time();
    }
    if (step.callers.empty()) step.callers = FirstRanks(group.size());
    CheckLimits(step, field);
    return step;
  }

  void CheckLimits(const Step& step, const Field& field) {
    size_t messages = 0;
    for (const auto& call : step.calls) {
      messages += call->messages.size();
      sizes_ += call->counts.size();
    }
    calls_ += std::max(step.callers.size(), messages) * step.repeat;
    if (calls_ > kMaxCalls) {
      field.Fail(
          fmt::format("the workload passes the limit of {} calls (steps x ranks x repeat)", kMaxCalls));
    }
    if (sizes_ > kMaxSizes) field.Fail(fmt::format("the V ops pass the limit of {} block sizes", kMaxSizes));
  }

  Scenario& scenario_;
  RankId rank_count_;
  std::vector<GroupIndex> indices_;  // One for each group.
  std::map<std::string, size_t> group_by_name_;
  std::map<std::string, StreamId> stream_by_name_;
  std::set<StreamId> used_streams_ = {0};
  uint64_t calls_ = 0;
  uint64_t sizes_ = 0;
};

}  // namespace

void ReadWorkload(Scenario& scenario) { WorkloadReader(scenario).Read(); }

}  // namespace hcclsim
