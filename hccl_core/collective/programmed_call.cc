#include "hccl_core/collective/programmed_call.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "hccl_core/collective/caller.h"
#include "hccl_core/instruction/ins_queue.h"
#include "hccl_core/instruction/lowering.h"
#include "hccl_core/types/errors.h"
#include "hccl_core/types/text.h"

namespace hccl {
namespace {

Bytes LargerBuffer(const Call& call, RankId ranks) {
  const BufferSizes sizes = BuffersOf(call, 0, ranks);
  return std::max(sizes.input, sizes.output);
}

std::string OpsOf(const Program& program) {
  std::vector<std::string_view> names;
  for (size_t op = 0; op < kOpNames.size(); ++op) {
    if (program.ops.Contains(static_cast<Op>(op))) names.push_back(kOpNames[op]);
  }
  return names.empty() ? "no op" : Alternatives(names);
}

std::string Objection(const Program& program, const Call& call, RankId ranks) {
  if (!program.ops.Contains(call.op))
    return fmt::format("cannot run {}; it runs {}", Name(call.op), OpsOf(program));
  if (call.algorithm.size() > 1) return "runs over the whole group, and cannot be one of several levels";
  if (program.only_size != 0 && program.only_size != ranks)
    return fmt::format("needs {} ranks, not {}", program.only_size, ranks);
  if (call.op != Op::kBroadcast && !(call.in_place ? program.in_place : program.out_of_place))
    return call.in_place ? "cannot run in place" : "runs only in place";
  if (const uint64_t unit = program.count_multiple; call.count % unit != 0) {
    Call smallest = call;
    smallest.count = unit;
    return fmt::format("needs a count that is a multiple of {} ({} bytes), such as {}, not {}", unit,
                       LargerBuffer(smallest, ranks), call.count - (call.count % unit) + unit, call.count);
  }
  return "";
}

}  // namespace

void CheckProgram(const Program& program, const Call& call, RankId ranks) {
  if (const std::string objection = Objection(program, call, ranks); !objection.empty())
    throw NotSupportException(fmt::format("algorithm {} {}", program.name, objection));
}

void MakeRoom(const Program& program, const Call& call, Communicator& communicator) {
  const Bytes scratch = program.scratch_size ? program.scratch_size(call, communicator.size()) : 0;
  if (scratch > 2 * kMaxBufferBytes)
    throw NotSupportException(
        fmt::format("algorithm {} passes the limit of 128 TiB of scratch", program.name));
  communicator.GrowScratch(scratch);
}

std::string SizeWarning(const Program& program, Bytes size) {
  if (size >= program.min_bytes && size <= program.max_bytes) return "";
  return fmt::format("algorithm {} is meant for {} to {} bytes, and runs on {} all the same", program.name,
                     program.min_bytes, program.max_bytes, size);
}

void RunProgram(const RankCall& rank, const Interpreter& interpreter, TaskQueues& queues) {
  const Program& program = *rank.plan->program;
  Communicator& communicator = *rank.communicator;
  const Caller caller(communicator, *rank.call, rank.rank);
  const InsContext context{
      .interpreter = interpreter,
      .buffers = {{rank.input, caller.buffers().input},
                  {rank.output, caller.buffers().output},
                  communicator.endpoint(rank.rank).exported().scratch},
      .find_link = [&](const LinkData& link) { return &communicator.LinkNamed(rank.rank, link); },
      .expansion = rank.plan->expansion,
      .limits_queues = !program.imported,
      .listing = rank.listing};
  const auto blame = [&](const char* what) {
    return fmt::format("algorithm {}, rank {}: {}", program.name, rank.rank, what);
  };
  try {
    const auto master = std::make_shared<InsQueue>();
    program.fill(caller, *master);
    Lower(*master, context, queues);
  } catch (const std::exception& error) {
    if (dynamic_cast<const AccessError*>(&error) != nullptr)
      throw BadAccess<InvalidParamsException>(blame(error.what()));
    throw InvalidParamsException(blame(error.what()));
  } catch (...) {
    throw InvalidParamsException(blame("it threw what is no std::exception"));
  }
}

}  // namespace hccl
