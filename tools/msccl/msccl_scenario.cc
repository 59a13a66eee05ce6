#include "tools/msccl/msccl_scenario.h"

#include <fmt/core.h>

#include <algorithm>

#include "hccl_core/types/alignment.h"
#include "tools/msccl/msccl_reader.h"

namespace hcclsim::msccl {
namespace {

using hccl::Op;

// The format has no root. That of a broadcast need not receive, and that of a reduce need not send.
size_t LikelyRoot(const File& file) {
  const auto takes_part = [&](const Block& block) {
    return std::ranges::any_of(block.steps, [&](const Step& step) {
      return file.op == Op::kBroadcast ? step.type.receives : step.type.sends;
    });
  };
  const auto root = std::ranges::find_if(
      file.gpus, [&](const Gpu& gpu) { return std::ranges::none_of(gpu.blocks, takes_part); });
  return root != file.gpus.end() ? static_cast<size_t>(root - file.gpus.begin()) : 0;
}

// Where the size window allows, a chunk is a power of ten bytes, so that a report's offsets show their
// chunks.
uint64_t ElementsPerChunk(const File& file) {
  constexpr uint64_t kUsual = 250;
  const hccl::Bytes unit = hccl::Bytes{file.chunks} * SizeOf(hccl::DataType::FP32);
  const uint64_t least = hccl::DivideUp(std::clamp(file.min_bytes, unit, 16 * hccl::kGiB), unit);
  uint64_t elements = kUsual;
  while (elements < least) elements *= 10;
  return elements <= file.max_bytes / unit ? elements : least;
}

}  // namespace

Field ScenarioFor(const std::string& path) {
  const File file = Load(path);
  const Op op = file.op.value_or(Op::kAllReduce);
  Field document = Field::ParseInline(
      fmt::format("{{chip: ideal, servers: {}, devices_per_server: 1}}", file.gpus.size()), path);
  size_t steps = 0;
  for (const bool in_place : {false, true}) {
    if (!(in_place ? file.in_place : file.out_of_place)) continue;
    const std::string step =
        fmt::format("{{name: {} place, op: {}, count: {}, in_place: {}{}}}", in_place ? "in" : "out of",
                    Name(op), ElementsPerChunk(file) * file.ChunksPerCount(), in_place,
                    HasRoot(op) ? fmt::format(", root: {}", LikelyRoot(file)) : "");
    document = document.With(fmt::format("workload.{}", steps++),
                             Field::ParseInline(step, path).With("algorithm", Field::Literal(path, path)));
  }
  return document;
}

}  // namespace hcclsim::msccl
