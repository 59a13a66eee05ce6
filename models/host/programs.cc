#include "models/host/programs.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "hccl_core/collective/call_check.h"
#include "hccl_core/collective/programmed_call.h"
#include "hccl_core/selector/selector.h"
#include "hccl_core/types/errors.h"
#include "models/diagnosis/mismatch.h"
#include "models/diagnosis/wording.h"

namespace hcclsim {

using hccl::InvalidParamsException;
using hccl::RankId;

Programs::Programs(Runtime& runtime, const ClusterSpec& cluster, hccl::Settings settings)
    : runtime_(runtime), settings_(std::move(settings)) {
  rank_infos_.reserve(cluster.ranks.size());
  for (const Placement& place : cluster.ranks) {
    rank_infos_.push_back({.userRank = static_cast<RankId>(rank_infos_.size()),
                           .devicePhyId = static_cast<int32_t>(place.device),
                           .deviceType = cluster.chip.family,
                           .serverId = std::to_string(place.server),
                           .superPodId = std::to_string(place.superpod)});
  }
}

CommunicatorId Programs::AddGroup(std::string name, std::vector<RankId> ranks) {
  std::vector<const hccl::RankInfo*> infos;
  std::vector<hccl::Dispatcher*> devices;
  hccl::IdMap<RankId, RankId> index_of;
  for (const RankId rank : ranks) {
    if (rank >= rank_infos_.size() || !index_of.try_emplace(rank, static_cast<RankId>(infos.size())).second) {
      throw InvalidParamsException(fmt::format("{}: rank {} is repeated, or not among the cluster's {}", name,
                                               rank, rank_infos_.size()));
    }
    infos.push_back(&rank_infos_[rank]);
    devices.push_back(&runtime_.machine.devices[rank]);
  }
  Group& group = groups_.emplace_back(static_cast<CommunicatorId>(groups_.size()), std::move(name),
                                      std::move(ranks), infos, devices, settings_);
  group.index_of = std::move(index_of);
  job_of_call_.emplace_back();
  return group.id;
}

void Programs::AddCall(Submission where, CommunicatorId communicator,
                       const std::shared_ptr<const hccl::Call>& call) {
  AddToGroup(where, JobFor(GroupAt(communicator), call));
}

void Programs::AddInstructions(Submission where, CommunicatorId communicator,
                               std::shared_ptr<const hccl::InsQueue> master, hccl::BufferSizes buffers) {
  Group& group = GroupAt(communicator);
  const hccl::Plan plan{
      .name = "instructions",
      .expansion = settings_.expansion.value_or(group.communicator.capabilities().expansion)};
  AddToGroup(
      where,
      jobs_.emplace_back(Job{
          .group = &group, .plan = plan, .instructions = std::move(master), .instruction_buffers = buffers}));
}

void Programs::AddCompute(Submission where, Duration time) {
  if (where.rank >= rank_infos_.size() || time < Duration{}) {
    throw InvalidParamsException(
        fmt::format("rank {} is not in the cluster, or its compute time is negative", where.rank));
  }
  Add(where, {.time = std::min(time, Duration::Never())});
}

void Programs::PoolPairCounts() {
  for (Group& group : groups_) {
    const RankId size = group.communicator.size();
    for (size_t sequence = 0, count = CollectiveCount(group); sequence < count; ++sequence) {
      const std::vector<Work*> calls = CollectiveAt(group, sequence);
      if (std::ranges::count(calls, nullptr) > 0) break;
      const Job& first = *calls.front()->job;
      const bool differ = std::ranges::any_of(calls, [&](const Work* work) { return work->job != &first; });
      if (!differ || !first.call || first.call->op != hccl::Op::kAllToAllV) continue;

      auto pooled = std::make_shared<hccl::Call>(*first.call);
      pooled->count = 0;
      pooled->counts.clear();
      for (const Work* sender : calls) {
        for (RankId to = 0; to < size; ++to)
          pooled->counts.push_back(PairCount(*sender->job->call, sender->index, to, size));
      }
      for (Work* work : calls) work->job = &JobFor(group, pooled);
    }
  }
}

std::vector<Failure> Programs::Flaws() const {
  for (const Job& job : jobs_) {
    if (job.plan.program == nullptr || job.plan.program->flaws.empty()) continue;
    std::vector<Failure> failures;
    for (const hccl::Flaw& flaw : job.plan.program->flaws) {
      const bool hangs = flaw.kind == hccl::Flaw::Kind::kDeadlock;
      std::vector<RankId> ranks = flaw.ranks;
      for (RankId& rank : ranks) rank = job.group->ranks.at(rank);
      failures.push_back({hangs ? FailureKind::kDeadlock : FailureKind::kMismatch, hangs ? "EI0002" : "",
                          fmt::format("{}: {}", job.plan.name, flaw.message), Distinct(std::move(ranks))});
    }
    return failures;
  }
  return {};
}

const Job& Programs::JobFor(Group& group, const std::shared_ptr<const hccl::Call>& call) {
  // The job keeps its call alive, so no other call can come to have that address.
  const Job*& job = job_of_call_[group.id][reinterpret_cast<uintptr_t>(call.get())];
  if (job != nullptr) return *job;
  hccl::Plan plan = hccl::SelectPlan(*call, group.communicator);
  if (plan.program != nullptr) hccl::MakeRoom(*plan.program, *call, group.communicator);
  job = &jobs_.emplace_back(Job{&group, call, std::move(plan)});
  return *job;
}

Work& Programs::Add(Submission where, const Work& work) {
  UserStream*& stream = stream_of_[(uint64_t{where.stream} << 32U) | where.rank];
  if (stream == nullptr) stream = &streams_.emplace_back(runtime_, where.rank, where.stream);
  if (where.label >= runtime_.spans.size()) runtime_.spans.resize(size_t{where.label} + 1);
  Work& added = work_.emplace_back(work);
  added.label = where.label;
  stream->Append(added);
  return added;
}

void Programs::AddToGroup(Submission where, const Job& job) {
  Group& group = *job.group;
  const auto member = group.index_of.find(where.rank);
  if (member == group.index_of.end())
    throw InvalidParamsException(fmt::format("rank {} is not in {}", where.rank, group.name));
  const RankId index = member->second;
  if (job.call) hccl::CheckOwnMessages(*job.call, index);

  Work& work = Add(where, {.job = &job, .index = index});
  Span& span = runtime_.spans[where.label];
  if (span.algorithm.empty()) {
    span.algorithm = job.plan.name;
    span.reason = job.plan.reason;
  }
  // A rank cannot tell from its own counts that an all_to_all_v is empty for all.
  if (job.call && job.call->op != hccl::Op::kAllToAllV && hccl::IsEmpty(*job.call)) return;
  std::vector<Work*>& made =
      (job.call && IsPointToPoint(job.call->op) ? group.messages : group.collectives)[index];
  work.sequence = static_cast<uint32_t>(made.size());
  made.push_back(&work);
}

Group& Programs::GroupAt(CommunicatorId communicator) {
  if (communicator >= groups_.size())
    throw InvalidParamsException(fmt::format("there is no communicator {}", communicator));
  return groups_[communicator];
}

}  // namespace hcclsim
