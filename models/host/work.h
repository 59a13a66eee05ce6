#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "hccl_core/collective/plan.h"
#include "hccl_core/communicator/communicator.h"
#include "models/observer.h"

namespace hccl {
class InsQueue;
}

namespace hcclsim {

class UserStream;  // NOLINT(cppcoreguidelines-virtual-class-destructor): it is final, which this cannot say.
struct Work;

// A communicator, with the calls that its ranks have made on it.
struct Group {
  Group(CommunicatorId number, std::string label, std::vector<hccl::RankId> cluster_ranks,
        const std::vector<const hccl::RankInfo*>& infos, const std::vector<hccl::Dispatcher*>& devices,
        const hccl::Settings& settings)
      : id(number),
        name(std::move(label)),
        ranks(std::move(cluster_ranks)),
        communicator(infos, devices, settings),
        collectives(ranks.size()),
        messages(ranks.size()) {}

  CommunicatorId id;
  std::string name;
  std::vector<hccl::RankId> ranks;
  hccl::IdMap<hccl::RankId, hccl::RankId> index_of;  // By cluster rank.
  hccl::Communicator communicator;
  // By index, in program order. A rank's k-th collective meets the others' k-th.
  std::vector<std::vector<Work*>> collectives;
  std::vector<std::vector<Work*>> messages;
};

// What ranks that make the same call share. It has a call, or instructions of the rank's own.
struct Job {
  Group* group = nullptr;
  std::shared_ptr<const hccl::Call> call;
  hccl::Plan plan;
  std::shared_ptr<const hccl::InsQueue> instructions;
  hccl::BufferSizes instruction_buffers;
};

// One entry of a user stream.
struct Work {
  enum class State : uint8_t { kQueued, kRunning, kDone };

  const Job* job = nullptr;  // Null for compute.
  UserStream* stream = nullptr;
  // How long it computes; or when the host has launched it, but for the tasks of earlier calls.
  Duration time;
  Label label = 0;
  hccl::RankId index = 0;  // The rank's, in the job's group.
  uint32_t sequence = 0;   // Its place among the rank's collectives, or messages, in that group.
  State state = State::kQueued;
};

}  // namespace hcclsim
