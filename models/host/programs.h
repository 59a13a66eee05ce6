#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "models/host/user_stream.h"
#include "models/host/work.h"
#include "models/simulation.h"

namespace hcclsim {

// The communicators of a simulation, and the work that its ranks have queued.
class Programs {
 public:
  Programs(Runtime& runtime, const ClusterSpec& cluster, hccl::Settings settings);

  CommunicatorId AddGroup(std::string name, std::vector<hccl::RankId> ranks);
  void AddCall(Submission where, CommunicatorId communicator, const std::shared_ptr<const hccl::Call>& call);
  void AddInstructions(Submission where, CommunicatorId communicator,
                       std::shared_ptr<const hccl::InsQueue> master, hccl::BufferSizes buffers);
  void AddCompute(Submission where, Duration time);

  // Ranks may call all_to_all_v knowing only their own sends and receives. Relaying needs all, so they are
  // pooled, as HCCL does by an all-gather of the counts. Requires counts that agree.
  void PoolPairCounts();

  // Of the first queued program that is known not to finish.
  std::vector<Failure> Flaws() const;

  const std::deque<Group>& groups() const { return groups_; }
  const std::deque<UserStream>& streams() const { return streams_; }

 private:
  const Job& JobFor(Group& group, const std::shared_ptr<const hccl::Call>& call);
  Work& Add(Submission where, const Work& work);
  void AddToGroup(Submission where, const Job& job);
  Group& GroupAt(CommunicatorId communicator);

  Runtime& runtime_;
  hccl::Settings settings_;
  std::vector<hccl::RankInfo> rank_infos_;
  std::deque<Group> groups_;
  std::deque<Job> jobs_;
  std::vector<hccl::IdMap<uintptr_t, const Job*>> job_of_call_;  // By group.
  std::deque<Work> work_;
  std::deque<UserStream> streams_;
  hccl::IdMap<uint64_t, UserStream*> stream_of_;
};

}  // namespace hcclsim
