#include "tools/msccl/msccl_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "hccl_core/collective/plan.h"

namespace hcclsim::msccl {
namespace {

using hccl::RankId;

struct Connection {
  std::vector<Place> sends;
  std::vector<Place> receives;
};

// By sender, receiver and channel.
using Connections = std::map<std::tuple<RankId, RankId, uint32_t>, Connection>;

std::string ChunksText(Chunks chunks, uint32_t count) {
  return fmt::format("{}[{}{}]", Name(chunks.buffer).front(), chunks.first,
                     count > 1 ? fmt::format("..{}", chunks.first + count - 1) : "");
}

void NumberEnds(File& file, MessageEnd Step::* end, const std::vector<Place>& own,
                const std::vector<Place>& others) {
  for (uint32_t index = 0; index < own.size(); ++index) {
    MessageEnd& message = file[own[index]].*end;
    message.number = index + 1;
    message.is_last = message.number == own.size();
    if (index < others.size()) message.other_end = others[index];
  }
}

void Release(File& file, Place waiter, const std::vector<Place>& publishers) {
  const Place dependency = *file[waiter].dependency;
  const auto found = std::ranges::lower_bound(publishers, dependency);
  if (found == publishers.end() || found->block != dependency.block) return;
  file[waiter].released_by = *found;
  file[*found].releases.push_back(waiter);
}

void ConnectGpu(File& file, Place at, Connections& connections) {
  const Gpu& gpu = file.gpus[at.gpu];
  uint64_t used = gpu.scratch_chunks;
  std::vector<Place> publishers;
  std::vector<Place> waiters;
  for (at.block = 0; at.block < gpu.blocks.size(); ++at.block) {
    const Block& block = gpu.blocks[at.block];
    for (at.step = 0; at.step < block.steps.size(); ++at.step) {
      Step& step = file[at];
      if (step.type.sends) connections[{at.gpu, *block.send, block.channel}].sends.push_back(at);
      if (step.type.receives) connections[{*block.receive, at.gpu, block.channel}].receives.push_back(at);
      step.slot = used;
      if (step.type.sends || step.type.receives) used += step.count;
      if (step.publishes) publishers.push_back(at);
      if (step.dependency) waiters.push_back(at);
    }
  }
  for (const Place waiter : waiters) Release(file, waiter, publishers);
  file.scratch_chunks = std::max(file.scratch_chunks, used);
}

}  // namespace

uint32_t File::ChunksPerCount() const {
  const bool counts_blocks = op && (hccl::HasBlocks(*op) || hccl::IsAllToAll(*op));
  return counts_blocks ? chunks / static_cast<uint32_t>(gpus.size()) : chunks;
}

std::string File::Describe(Place place) const {
  const Step& step = (*this)[place];
  return fmt::format("gpu {} tb {} step {} ({}{}{}, line {})", place.gpu, place.block, place.step,
                     step.type.name, step.type.reads ? " " + ChunksText(step.source, step.count) : "",
                     step.type.stores ? " -> " + ChunksText(step.target, step.count) : "", step.line);
}

void Connect(File& file) {
  Connections connections;
  for (Place at; at.gpu < file.gpus.size(); ++at.gpu) ConnectGpu(file, at, connections);
  for (const auto& [ends, connection] : connections) {
    NumberEnds(file, &Step::out, connection.sends, connection.receives);
    NumberEnds(file, &Step::in, connection.receives, connection.sends);
  }
}

}  // namespace hcclsim::msccl
