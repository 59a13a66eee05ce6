#include "hccl_core/selector/facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "hccl_core/collective/levels.h"
#include "hccl_core/communicator/communicator.h"

namespace hccl {
namespace {

std::string Show(double value, Unit unit) {
  if (unit != Unit::kBytes) return fmt::format("{:.6g}", value);
  static constexpr std::array<std::string_view, 4> kUnits = {"B", "KiB", "MiB", "GiB"};
  size_t scale = 0;
  for (; value >= 1024 && scale + 1 < kUnits.size(); ++scale) value /= 1024;
  return fmt::format("{:.7g} {}", value, kUnits[scale]);
}

// With the servers of each superpod as a group. Counting stops once it is past AHC's limit.
double AhcSlices(const Hierarchy& hierarchy) {
  int64_t multiple = 1;
  for (uint32_t pod = 0; pod < hierarchy.superpods() && multiple <= kMostAhcSlices; ++pod) {
    const uint32_t ranks = hierarchy.superpod_starts[pod + 1] - hierarchy.superpod_starts[pod];
    multiple = std::lcm(multiple, int64_t{ranks / hierarchy.module_size()});
  }
  return static_cast<double>(multiple * hierarchy.superpods());
}

}  // namespace

Facts GatherFacts(const Call& call, const Communicator& communicator) {
  const Hierarchy& hierarchy = communicator.hierarchy();
  const Settings& settings = communicator.settings();
  const uint64_t count = call.counts.empty() ? call.count : std::ranges::max(call.counts);
  const bool is_barrier = call.op == Op::kBarrier;
  const Op op = is_barrier ? Op::kAllReduce : call.op;
  return {
      .op = op,
      .size = static_cast<double>(is_barrier ? kBarrierBytes : count * SizeOf(call.data_type)),
      .ranks = static_cast<double>(hierarchy.ranks()),
      .module_size = static_cast<double>(hierarchy.module_size()),
      .modules = static_cast<double>(hierarchy.modules()),
      .servers = static_cast<double>(hierarchy.servers),
      .superpods = static_cast<double>(hierarchy.superpods()),
      .common_module_size = static_cast<double>(CommonSize(hierarchy.module_starts)),
      .ahc_slices = AhcSlices(hierarchy),
      .staging_size = static_cast<double>(communicator.staging_size()),
      .equal_modules = hierarchy.equal_modules,
      .equal_superpods = hierarchy.equal_superpods,
      .whole_packages = hierarchy.whole_packages,
      .uses_roce = UsesRdma({.size = static_cast<int>(hierarchy.ranks())}, communicator),
      .reduces_inline = !Reduces(op) || communicator.capabilities().ReducesInline(ReductionOf(call)),
      .reduction = ReductionOf(call),
      .wants_aiv = settings.expansion == Expansion::kAiv,
      .wants_host = settings.expansion == Expansion::kHost,
      .determinism = Reduces(op) ? settings.determinism : Determinism::kOff,
      .asked = settings.algo[static_cast<size_t>(op)],
  };
}

bool Condition::Holds(const Facts& facts) const {
  const double value = quantity->of(facts);
  switch (comparison) {
    case Comparison::kEqual:
      return value == bound;
    case Comparison::kBelow:
      return value < bound;
    case Comparison::kAtMost:
      return value <= bound;
    case Comparison::kAtLeast:
      return value >= bound;
    case Comparison::kAbove:
      return value > bound;
  }
  return false;
}

std::string Condition::Describe(const Facts& facts) const {
  static constexpr std::array<std::string_view, 5> kSigns = {"=", "<", "<=", ">=", ">"};
  const auto& [name, unit, of] = *quantity;
  if (unit == Unit::kYesNo) return fmt::format("{}{}", bound == 0 ? "not " : "", name);
  if (comparison == Comparison::kEqual) return fmt::format("{} = {}", name, Show(bound, unit));
  return fmt::format("{} = {} {} {}", name, Show(of(facts), unit), kSigns[static_cast<size_t>(comparison)],
                     Show(bound, unit));
}

}  // namespace hccl
