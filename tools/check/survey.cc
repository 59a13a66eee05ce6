#include "tools/check/survey.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "hccl_core/algorithms/catalog.h"
#include "hccl_core/collective/plan.h"
#include "hccl_core/types/alignment.h"
#include "hccl_core/types/capabilities.h"
#include "hccl_core/types/errors.h"
#include "models/simulation.h"
#include "sim/random.h"
#include "tools/check/prover.h"

namespace hcclsim {
namespace {

using hccl::Call;
using hccl::DataType;
using hccl::Op;
using hccl::RankId;

struct Shape {
  hccl::Bytes bytes = 0;  // Of the larger buffer, about.
  DataType type = DataType::FP32;
  bool in_place = false;
  RankId root = 0;
};

// One element; an odd size that leaves some slices short or empty; and one that takes several rounds through
// the staging buffer or, without one, passes 32 bits.
std::array<Shape, 3> ShapesFor(const Scenario& scenario, RankId ranks) {
  const bool is_staged = CapabilitiesOf(scenario.cluster.chip.family).staged;
  const hccl::Bytes large = is_staged ? scenario.settings.buffer_size / 4 * 5 : 5 * hccl::kGiB;
  return {{{.bytes = 1, .root = ranks - 1},
           {.bytes = hccl::Bytes{ranks} * 700, .type = DataType::INT64, .in_place = true, .root = ranks / 2},
           {.bytes = large, .type = DataType::FP16}}};
}

Call CallOf(const Call& model, const Shape& shape, RankId ranks) {
  const Op op = model.op;
  const bool has_blocks = HasBlocks(op) || IsAllToAll(op);
  Call call{
      .op = op,
      .data_type = op == Op::kReduceScatterV && shape.type == DataType::INT64 ? DataType::INT8 : shape.type,
      .root = shape.root,
      .in_place = shape.in_place && !IsAllToAll(op) && !IsPointToPoint(op),
      .algorithm = model.algorithm,
      .catalog = model.catalog};
  const uint64_t count = (shape.bytes / SizeOf(call.data_type) / (has_blocks ? ranks : 1)) | 1U;
  const size_t counts = op == Op::kAllToAllV || op == Op::kAllToAllVC        ? size_t{ranks} * ranks
                        : op == Op::kReduceScatterV || op == Op::kAllGatherV ? ranks
                                                                             : 0;
  for (size_t i = 0; i < counts; ++i)
    call.counts.push_back(sim::HashPair(i, ranks) % 4 == 0 ? 0 : count + (sim::Scramble(i) % count / 2));
  if (counts == 0 && op != Op::kBarrier) call.count = count;
  if (const hccl::Program* program = ProgramOf(call)) {
    call.count = hccl::DivideUp(call.count, program->count_multiple) * program->count_multiple;
    call.in_place = (call.in_place && program->in_place) || !program->out_of_place;
  }
  return call;
}

// Each rank sends to its neighbour and to the rank opposite.
Call BatchOf(Call call, RankId rank, RankId ranks) {
  for (const RankId distance : {1U, ranks / 2}) {
    call.messages.push_back({true, (rank + distance) % ranks, call.count});
    call.messages.push_back({false, (rank + ranks - distance) % ranks, call.count});
  }
  call.count = 0;
  return call;
}

}  // namespace

std::vector<uint32_t> ServersFor(RankId ranks, const ChipProfile& chip) {
  uint32_t size = std::min(std::max(chip.devices_per_server, 4U), chip.max_devices_per_server);
  while (ranks % size != 0) --size;
  if (size == 1) size = chip.devices_per_server;
  std::vector<uint32_t> servers(ranks / size, size);
  if (ranks % size != 0) servers.push_back(ranks % size);
  return servers;
}

SurveyTrial ProveAwkwardCalls(const Scenario& scenario, const Call& model) {
  const Op op = model.op;
  const std::vector<RankId>& members = scenario.groups.front().ranks;
  const auto ranks = static_cast<RankId>(members.size());
  Prover prover;
  Simulation simulation(scenario.cluster, scenario.settings);
  simulation.Observe(prover);
  const CommunicatorId world = simulation.AddCommunicator(scenario.groups.front().name, members);
  SurveyTrial trial;
  std::string steps;
  for (const Shape& shape : ShapesFor(scenario, ranks)) {
    const auto call = std::make_shared<Call>(CallOf(model, shape, ranks));
    try {
      for (const RankId rank : members) {
        simulation.Enqueue({.rank = rank, .label = static_cast<Label>(trial.calls)}, world,
                           IsPointToPoint(op) ? std::make_shared<Call>(BatchOf(*call, rank, ranks)) : call);
      }
    } catch (const hccl::NotSupportException& error) {
      trial.refusal = error.what();
      continue;
    }
    steps += fmt::format("{}step {}: {} of {}{}{}", steps.empty() ? "" : "; ", trial.calls,
                         call->counts.empty() ? fmt::format("count {}", call->count) : "uneven counts",
                         Name(call->data_type), call->in_place ? " in place" : "",
                         HasRoot(op) ? fmt::format(", root {}", call->root) : "");
    ++trial.calls;
  }
  const Outcome outcome = simulation.Run();
  const Proof proof = prover.Finish();
  trial.tasks = outcome.tasks;
  trial.transfers = outcome.transfers;
  trial.is_reproducible = proof.unordered_reductions.empty();
  trial.failures = outcome.failures;
  trial.failures.insert(trial.failures.end(), proof.failures.begin(), proof.failures.end());
  for (Failure& failure : trial.failures) failure.message += " [" + steps + "]";
  return trial;
}

}  // namespace hcclsim
