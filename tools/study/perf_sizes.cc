#include "tools/study/perf_sizes.h"

#include <fmt/core.h>

#include <algorithm>

#include "hccl_core/algorithms/catalog.h"
#include "tools/scenario/input_error.h"

namespace hcclsim {
namespace {

using hccl::Bytes;
using hccl::Op;
using hccl::RankId;

constexpr Bytes kLargeSize = 16 * hccl::kMiB;
constexpr Bytes kLargeBlockUnit = 512;
constexpr uint64_t kAllToAllCountUnit = 128;

bool SplitsByRank(Op op) { return op != Op::kAllReduce && op != Op::kBroadcast && op != Op::kReduce; }
uint64_t DivideUp(uint64_t value, uint64_t divisor) { return (value + divisor - 1) / divisor; }

Bytes AlignedEnd(Bytes size, RankId ranks) {
  const Bytes unit = size > kLargeSize ? kLargeBlockUnit * ranks : ranks;
  return std::max(size / unit, Bytes{1}) * unit;
}

}  // namespace

SizeRange Aligned(SizeRange range, Op op, RankId ranks) {
  range.step = range.step.value_or(std::max((range.max - range.min) / 10, Bytes{1}));
  if (!SplitsByRank(op)) return range;
  range.min = AlignedEnd(range.min, ranks);
  range.max = std::max(AlignedEnd(range.max, ranks), range.min);
  range.step = DivideUp(*range.step, ranks) * ranks;
  return range;
}

std::vector<Bytes> SizesOf(const SizeRange& range) {
  std::vector<Bytes> sizes;
  for (Bytes size = range.min; size <= range.max;) {
    if (sizes.size() == kMaxPerfSizes) {
      throw InputError(fmt::format("the sweep passes the limit of {} sizes; expected a larger {}",
                                   kMaxPerfSizes, range.factor ? "--stepfactor" : "--stepbytes"));
    }
    sizes.push_back(size);
    if (range.factor) {
      const double next =
          std::min(static_cast<double>(size) * *range.factor, static_cast<double>(range.max + 1));
      size = std::max(static_cast<Bytes>(next), size + 1);
    } else {
      size += *range.step;
    }
  }
  return sizes;
}

hccl::Call Resized(hccl::Call call, Bytes size, RankId ranks) {
  uint64_t count = DivideUp(size, SizeOf(call.data_type));
  if (IsAllToAll(call.op) && count >= kAllToAllCountUnit * ranks) {
    count = DivideUp(count, kAllToAllCountUnit * ranks) * kAllToAllCountUnit;
  } else if (SplitsByRank(call.op)) {
    count = DivideUp(count, ranks);
  }
  if (const hccl::Program* program = ProgramOf(call))
    count = DivideUp(count, program->count_multiple) * program->count_multiple;
  if (call.op == Op::kReduceScatterV || call.op == Op::kAllGatherV) {
    call.counts.assign(ranks, count);
  } else {
    call.count = count;
  }
  return call;
}

}  // namespace hcclsim
