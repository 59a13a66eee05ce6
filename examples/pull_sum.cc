// An all-reduce, as instructions: each rank offers its input in SCRATCH, and adds up what the others offer.
#include "hccl_core/plugin.h"

namespace {

template <typename Instruction, typename... Operands>
void Add(hccl::InsQueue& queue, const Operands&... operands) {
  queue.Append(std::make_unique<Instruction>(operands...));
}

void Fill(const hccl::Caller& caller, hccl::InsQueue& queue) {
  const hccl::Bytes size = caller.buffers().input;
  const hccl::DataSlice input(hccl::BufferType::INPUT, 0, size);
  const hccl::DataSlice output(hccl::BufferType::OUTPUT, 0, size);
  const hccl::DataSlice offer(hccl::BufferType::SCRATCH, 0, size);
  const hccl::DataSlice fetched(hccl::BufferType::SCRATCH, size, size);

  Add<hccl::InsLocalCopy>(queue, input, offer);
  Add<hccl::InsLocalCopy>(queue, offer, output);
  for (hccl::RankId distance = 1; distance < caller.ranks(); ++distance) {
    const hccl::RankId from = (caller.rank() + distance) % caller.ranks();
    const hccl::RankId reader = (caller.rank() + caller.ranks() - distance) % caller.ranks();
    Add<hccl::InsPostReady>(queue, reader, caller.LinkTo(reader));
    Add<hccl::InsWaitReady>(queue, from, caller.LinkTo(from));
    Add<hccl::InsRead>(queue, from, caller.LinkTo(from), fetched, offer);
    Add<hccl::InsPostFin>(queue, from, caller.LinkTo(from));
    Add<hccl::InsWaitFin>(queue, reader, caller.LinkTo(reader));
    // A NIC reads while the stream goes on. The answer to the fin shows that it is done.
    Add<hccl::InsPostFinAck>(queue, reader, caller.LinkTo(reader));
    Add<hccl::InsWaitFinAck>(queue, from, caller.LinkTo(from));
    queue.Append(caller.Reduce(fetched, output));
  }
}

}  // namespace

HCCL_PLUGIN(catalog) {
  catalog.Add(hccl::Program{.name = "pull_sum",
                            .ops = {hccl::Op::kAllReduce},
                            .fill = Fill,
                            .scratch_size = [](const hccl::Call& call, hccl::RankId) {
                              return 2 * call.count * SizeOf(call.data_type);
                            }});
}
