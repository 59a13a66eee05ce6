#include "tools/msccl/msccl_program.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include "hccl_core/collective/caller.h"
#include "hccl_core/instruction/ins_queue.h"
#include "tools/msccl/msccl_flaws.h"

// The lowering must order what the file orders and no more, or it would hide the file's races. So
// - every message has a slot and a notify of its own, and every dependency a notify;
// - each connection has its own link, whose queue pairs then carry one block's messages only;
// - a receiver is ready from the start of its call, and a sender waits for acknowledgements only at the end.
namespace hcclsim::msccl {
namespace {

using hccl::BufferType;
using hccl::Bytes;
using hccl::DataSlice;
using hccl::InsQueue;
using hccl::LinkData;
using hccl::NotifyType;
using hccl::RankId;

Bytes ChunkSize(const File& file, const hccl::Call& call, RankId ranks) {
  const hccl::BufferSizes sizes = BuffersOf(call, 0, ranks);
  return std::max(sizes.input, sizes.output) / file.chunks;
}

template <typename Instruction, typename... Operands>
void Append(InsQueue& queue, const Operands&... operands) {
  queue.Append(std::make_unique<Instruction>(operands...));
}

template <typename Instruction>
void Signal(InsQueue& queue, const LinkData& link) {
  Append<Instruction>(queue, link.GetRemoteRankId(), link);
}

// One thread block, as a slave queue.
class BlockLowering {
 public:
  BlockLowering(const File& file, const hccl::Caller& caller, uint32_t block, InsQueue& queue)
      : file_(file),
        caller_(caller),
        block_(file.gpus[caller.rank()].blocks[block]),
        queue_(queue),
        at_{caller.rank(), block},
        chunk_(ChunkSize(file, caller.call(), caller.ranks())) {}

  void Lower() {
    const std::string name = fmt::format("gpu {} tb {}", at_.gpu, at_.block);
    queue_.Label("the start of " + name);
    Append<hccl::InsLocalWaitFrom>(queue_, 0U);
    if (std::ranges::any_of(block_.steps, [](const Step& step) { return step.type.receives; }))
      Signal<hccl::InsPostReady>(queue_, Incoming(1));
    for (; at_.step < block_.steps.size(); ++at_.step) {
      queue_.Label(file_.Describe(at_));
      LowerStep(file_[at_]);
    }
    queue_.Label("the end of " + name);
    if (unacknowledged_) Signal<hccl::InsWaitFinAck>(queue_, *unacknowledged_);
    Append<hccl::InsLocalPostTo>(queue_, 0U);
  }

 private:
  void LowerStep(const Step& step) {
    if (step.released_by && step.released_by->block != at_.block)
      Append<hccl::InsLocalWaitFrom>(queue_, step.released_by->block + 1, NotifyType::NORMAL, at_.step);
    const DataSlice source = SliceOf(step.source.buffer, step.source.first, step);
    const DataSlice target = SliceOf(step.target.buffer, step.target.first, step);
    if (step.type.receives) {
      Receive(step, source, target);
    } else if (step.type.sends) {
      Send(step, source);
    } else if (step.type.reduces) {
      queue_.Append(caller_.Reduce(source, target));
    } else if (step.type.stores && !AreOne(source, target)) {
      Append<hccl::InsLocalCopy>(queue_, source, target);
    }
    for (const Place waiter : step.releases) {
      if (waiter.block != at_.block)
        Append<hccl::InsLocalPostTo>(queue_, waiter.block + 1, NotifyType::NORMAL, waiter.step);
    }
  }

  void Receive(const Step& step, const DataSlice& source, const DataSlice& target) {
    const LinkData link = Incoming(step.in.number);
    const DataSlice slot = SlotOf(step);
    Signal<hccl::InsWaitFin>(queue_, link);
    if (step.in.is_last && link.GetPortType().IsRdma()) Signal<hccl::InsPostFinAck>(queue_, link);
    if (step.type.reduces && !step.type.sends && AreOne(source, target)) {
      queue_.Append(caller_.Reduce(slot, target));
      return;
    }
    if (step.type.reduces) queue_.Append(caller_.Reduce(source, slot));
    if (step.type.stores) Append<hccl::InsLocalCopy>(queue_, slot, target);
    if (step.type.sends) Send(step, slot);
  }

  void Send(const Step& step, DataSlice source) {
    const LinkData link = LinkTo(*block_.send, *block_.send < at_.gpu, step.out.number);
    if (link.GetPortType().IsRdma()) {
      // The NIC reads after the step is over, when the file may use its chunks again.
      if (source != SlotOf(step)) Append<hccl::InsLocalCopy>(queue_, source, SlotOf(step));
      source = SlotOf(step);
      unacknowledged_ = link;
    }
    if (step.out.number == 1) Signal<hccl::InsWaitReady>(queue_, link);
    Append<hccl::InsWrite>(queue_, *block_.send, link, source, SlotOf(file_[*step.out.other_end]));
    Signal<hccl::InsPostFin>(queue_, link);
  }

  LinkData Incoming(uint32_t message) const {
    return LinkTo(*block_.receive, at_.gpu < *block_.receive, message);
  }
  LinkData LinkTo(RankId peer, bool to_lower_rank, uint32_t message) const {
    return caller_.LinkTo(peer, (2 * block_.channel) + (to_lower_rank ? 1 : 0), message);
  }

  DataSlice SliceOf(BufferType buffer, uint64_t first, const Step& step) const {
    return {buffer, first * chunk_, step.count * chunk_};
  }
  DataSlice SlotOf(const Step& step) const { return SliceOf(BufferType::SCRATCH, step.slot, step); }

  // In place, a chunk has a name in both user buffers.
  bool AreOne(const DataSlice& a, const DataSlice& b) const {
    const hccl::BufferSizes& sizes = caller_.buffers();
    if (!sizes.shared || a.GetType() == BufferType::SCRATCH || b.GetType() == BufferType::SCRATCH)
      return a == b;
    const auto start = [&](const DataSlice& slice) {
      return slice.GetOffset() +
             (slice.GetType() == BufferType::INPUT ? sizes.input_offset : sizes.output_offset);
    };
    return start(a) == start(b);
  }

  const File& file_;
  const hccl::Caller& caller_;
  const Block& block_;
  InsQueue& queue_;
  Place at_;
  Bytes chunk_;
  std::optional<LinkData> unacknowledged_;  // Of the last message that a NIC sends.
};

void Fill(const File& file, const hccl::Caller& caller, InsQueue& master) {
  const auto blocks = static_cast<uint32_t>(file.gpus[caller.rank()].blocks.size());
  master.Label(fmt::format("the start of gpu {}", caller.rank()));
  for (uint32_t block = 0; block < blocks; ++block) {
    BlockLowering(file, caller, block, *master.Fork()).Lower();
    Append<hccl::InsLocalPostTo>(master, block + 1);
  }
  master.Label(fmt::format("the end of gpu {}", caller.rank()));
  for (uint32_t block = 0; block < blocks; ++block) Append<hccl::InsLocalWaitFrom>(master, block + 1);
}

Bytes ScratchSize(const File& file, const hccl::Call& call, RankId ranks) {
  Bytes size = 0;
  const bool overflows = __builtin_mul_overflow(file.scratch_chunks, ChunkSize(file, call, ranks), &size);
  return overflows ? std::numeric_limits<Bytes>::max() : size;
}

}  // namespace

hccl::Program ProgramOf(File file, std::string name) {
  using Ops = hccl::EnumSet<hccl::Op>;
  const auto kept = std::make_shared<const File>(std::move(file));
  return {.name = std::move(name),
          .ops = kept->op ? Ops{*kept->op} : Ops{hccl::Op::kAllReduce, hccl::Op::kAllToAll},
          .fill = [kept](const hccl::Caller& caller, InsQueue& master) { Fill(*kept, caller, master); },
          .only_size = static_cast<RankId>(kept->gpus.size()),
          .in_place = kept->in_place,
          .out_of_place = kept->out_of_place,
          .count_multiple = kept->ChunksPerCount(),
          .min_bytes = kept->min_bytes,
          .max_bytes = kept->max_bytes,
          .scratch_size = [kept](const hccl::Call& call,
                                 RankId ranks) { return ScratchSize(*kept, call, ranks); },
          .imported = true,
          .promises_result = kept->op.has_value(),
          .flaws = FindFlaws(*kept)};
}

}  // namespace hcclsim::msccl
