#include "instruction/fake_job.h"

#include <utility>

namespace hccl {

FakeJob::FakeJob(Path path, uint32_t queue_pairs) : ranks_(kRanks) {
  std::vector<const RankInfo*> infos;
  std::vector<Dispatcher*> dispatchers;
  for (RankId rank = 0; rank < kRanks; ++rank) {
    ranks_[rank] = {.userRank = rank,
                    .devicePhyId = static_cast<int32_t>(rank),
                    .deviceType = path == Path::kUb ? DevType::DEV_TYPE_950 : DevType::DEV_TYPE_910B,
                    .serverId = std::to_string(path == Path::kRdma ? rank : 0)};
    infos.push_back(&ranks_[rank]);
    dispatchers.push_back(&platform_.device(rank));
    queues_.push_back(std::make_shared<InsQueue>());
  }
  communicator_ = std::make_unique<Communicator>(
      infos, dispatchers, Settings{.buffer_size = kBufferBytes / 2, .queue_pairs = queue_pairs});
  for (RankId rank = 0; rank < kRanks; ++rank) {
    FakeDevice& device = platform_.device(rank);
    const BufferSet buffers = {.input = {device.Allocate(kBufferBytes), kBufferBytes},
                               .scratch = communicator_->endpoint(rank).exported().scratch};
    const auto base = static_cast<int32_t>(100 * rank);
    device.Write(buffers.input.GetAddr(), {base + 1, base + 2, base + 3, base + 4});
    device.Write(buffers.scratch.GetAddr(), {base + 11, base + 12, base + 13, base + 14});
    buffers_.push_back(buffers);
  }
}

std::vector<int32_t> FakeJob::Values(RankId rank, BufferType type) {
  return platform_.device(rank).Read(Buffer(rank, type).GetAddr(), 4);
}

void FakeJob::Submit(RankId rank, std::optional<Expansion> expansion) {
  const Interpreter interpreter(communicator_->endpoint(rank), 128);
  const auto find_link = [&](const LinkData& link) {
    return &communicator_->LinkBetween(rank, link.GetRemoteRankId(), link.GetLocalPortId());
  };
  const std::shared_ptr<InsQueue> queue = std::exchange(queues_[rank], std::make_shared<InsQueue>());
  Lower(*queue, {interpreter, buffers_[rank], find_link, expansion}, tasks(rank));
}

bool FakeJob::Run() {
  for (RankId rank = 0; rank < kRanks; ++rank) Submit(rank);
  return platform_.Run();
}

}  // namespace hccl
