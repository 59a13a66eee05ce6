#pragma once

#include <memory>
#include <vector>

#include "fake_platform.h"
#include "hccl_core/communicator/communicator.h"
#include "hccl_core/instruction/ins_queue.h"
#include "hccl_core/instruction/lowering.h"

namespace hccl {

enum class Path : uint8_t { kP2P, kRdma, kUb };

// Three ranks on the fake platform, each with an instruction queue and no output buffer. A buffer of rank r
// starts as {b + 1, b + 2, b + 3, b + 4}, where b is 100 r for the input and 100 r + 10 for the scratch
// buffer.
class FakeJob {
 public:
  static constexpr RankId kRanks = 3;
  static constexpr Bytes kBufferBytes = 1024;

  explicit FakeJob(Path path, uint32_t queue_pairs = 1);

  LinkData LinkOf(RankId rank, RankId peer) const {
    return {communicator_->TransportBetween(rank, peer), rank, peer, 0, 0};
  }
  // The first four values of a buffer.
  std::vector<int32_t> Values(RankId rank, BufferType type);
  DataBuffer Buffer(RankId rank, BufferType type) const {
    return {buffers_[rank].AddressOf({type, 0, 16}), 16};
  }
  InsQueue& queue(RankId rank) { return *queues_[rank]; }
  TaskQueues& tasks(RankId rank) { return platform_.device(rank).queues; }

  // Appends an instruction from `rank` to `peer`.
  template <typename Ins, typename... Operands>
  void Add(RankId rank, RankId peer, const Operands&... operands) {
    queue(rank).Append(std::make_unique<Ins>(peer, LinkOf(rank, peer), operands...));
  }

  // Lowers the rank's queue, and gives it an empty one.
  void Submit(RankId rank, std::optional<Expansion> expansion = std::nullopt);
  // Submits all ranks' queues. Returns whether every task has run.
  bool Run();

 private:
  FakePlatform platform_;
  std::vector<RankInfo> ranks_;
  std::vector<BufferSet> buffers_;
  std::vector<std::shared_ptr<InsQueue>> queues_;
  std::unique_ptr<Communicator> communicator_;
};

}  // namespace hccl
