#pragma once

#include <bit>

#include "hccl_core/selector/facts.h"

// The words in which selection rules are written.
namespace hccl::rules {

using F = const Facts&;

constexpr double Flag(bool value) { return value ? 1 : 0; }
constexpr double IsPowerOfTwo(double count) {
  return Flag(std::has_single_bit(static_cast<uint32_t>(count)));
}

// clang-format off
inline constexpr Quantity kRanks{"ranks", Unit::kNumber, [](F f) { return f.ranks; }};
inline constexpr Quantity kModuleSize{"ranks per module", Unit::kNumber, [](F f) { return f.module_size; }};
inline constexpr Quantity kCommonModuleSize{"gcd of module sizes", Unit::kNumber, [](F f) { return f.common_module_size; }};
inline constexpr Quantity kModules{"modules", Unit::kNumber, [](F f) { return f.modules; }};
inline constexpr Quantity kServers{"servers", Unit::kNumber, [](F f) { return f.servers; }};
inline constexpr Quantity kSuperpods{"superpods", Unit::kNumber, [](F f) { return f.superpods; }};
inline constexpr Quantity kAhcSlices{"AHC's slices", Unit::kNumber, [](F f) { return f.ahc_slices; }};

inline constexpr Quantity kSize{"size", Unit::kBytes, [](F f) { return f.size; }};
inline constexpr Quantity kSizeAtLastLevel{"size at the last level", Unit::kBytes, [](F f) { return f.size_at_last_level; }};
inline constexpr Quantity kSizePerRank{"size / ranks", Unit::kBytes, [](F f) { return f.size / f.ranks; }};
inline constexpr Quantity kSizePerModuleRank{"size / ranks per module", Unit::kBytes, [](F f) { return f.size / f.module_size; }};
inline constexpr Quantity kSizeTimesRanks{"size x ranks", Unit::kBytes, [](F f) { return f.size * f.ranks; }};
inline constexpr Quantity kSizeTimesModules{"size x modules", Unit::kBytes, [](F f) { return f.size * f.modules; }};
inline constexpr Quantity kSizePerRankPair{"size / ranks^2", Unit::kBytes, [](F f) { return f.size / f.ranks / f.ranks; }};
inline constexpr Quantity kBuffer{"HCCL_BUFFSIZE", Unit::kBytes, [](F f) { return f.staging_size; }};
inline constexpr Quantity kBufferPerRank{"HCCL_BUFFSIZE / ranks", Unit::kBytes, [](F f) { return f.staging_size / f.ranks; }};
inline constexpr Quantity kBufferOverSize{"HCCL_BUFFSIZE / size", Unit::kNumber, [](F f) { return f.staging_size / f.size; }};
inline constexpr Quantity kSizeInBuffers{"size / HCCL_BUFFSIZE", Unit::kNumber, [](F f) { return f.size / f.staging_size; }};
inline constexpr Quantity kTotalInBuffers{"size x ranks / HCCL_BUFFSIZE", Unit::kNumber, [](F f) { return f.size * f.ranks / f.staging_size; }};
inline constexpr Quantity kPipelineTasks{"tasks in the pipeline's graph", Unit::kNumber, [](F f) {
  return ((f.modules * ((5 * (f.module_size - 1)) + 8)) + 5) * (f.op == Op::kAllReduce ? 2 : 1); }};

inline constexpr Quantity kEqualModules{"equal modules", Unit::kYesNo, [](F f) { return Flag(f.equal_modules); }};
inline constexpr Quantity kEqualSuperpods{"equal superpods", Unit::kYesNo, [](F f) { return Flag(f.equal_superpods); }};
inline constexpr Quantity kWholePackages{"whole packages", Unit::kYesNo, [](F f) { return Flag(f.whole_packages); }};
inline constexpr Quantity kRanksPowerOfTwo{"a power of two of ranks", Unit::kYesNo, [](F f) { return IsPowerOfTwo(f.ranks); }};
inline constexpr Quantity kModulesPowerOfTwo{"a power of two of modules", Unit::kYesNo, [](F f) { return IsPowerOfTwo(f.modules); }};
inline constexpr Quantity kWholeQuads{"a multiple of 4 ranks per module", Unit::kYesNo, [](F f) {
  return Flag(static_cast<uint32_t>(f.module_size) % 4 == 0); }};
inline constexpr Quantity kUsesRoce{"RoCE in use", Unit::kYesNo, [](F f) { return Flag(f.uses_roce); }};
inline constexpr Quantity kTwoLoneServers{"two superpods of one server", Unit::kYesNo, [](F f) { return Flag(f.superpods == 2 && f.servers == 2); }};
inline constexpr Quantity kInline{"SDMA can reduce it", Unit::kYesNo, [](F f) { return Flag(f.reduces_inline); }};
inline constexpr Quantity kAiv{"AIV asked for", Unit::kYesNo, [](F f) { return Flag(f.wants_aiv && f.reduces_inline); }};
inline constexpr Quantity kAivWithInt64{"AIV asked for", Unit::kYesNo, [](F f) {
  return Flag(f.wants_aiv && (f.reduces_inline || (f.reduction.type == DataType::INT64 && f.reduction.op != ReduceOp::PROD))); }};
inline constexpr Quantity kOnHost{"HCCL_OP_EXPANSION_MODE=HOST", Unit::kYesNo, [](F f) { return Flag(f.wants_host); }};
inline constexpr Quantity kPipelined{"level 1 is the pipeline", Unit::kYesNo, [](F f) { return Flag(f.pipelined); }};
inline constexpr Quantity kDeterministic{"deterministic", Unit::kYesNo, [](F f) { return Flag(f.determinism != Determinism::kOff); }};
inline constexpr Quantity kStrict{"HCCL_DETERMINISTIC=strict", Unit::kYesNo, [](F f) { return Flag(f.determinism == Determinism::kStrict); }};

template <size_t kLevel, LevelChoice kChoice>
constexpr Quantity Asked(std::string_view name) {
  return {name, Unit::kYesNo, [](F f) { return Flag(f.asked[kLevel] == kChoice); }};
}
inline constexpr Quantity kAskedRing = Asked<1, LevelChoice::kRing>("HCCL_ALGO level1:ring");
inline constexpr Quantity kAskedHd = Asked<1, LevelChoice::kHd>("HCCL_ALGO level1:H-D_R");
inline constexpr Quantity kAskedNhr = Asked<1, LevelChoice::kNhr>("HCCL_ALGO level1:NHR");
inline constexpr Quantity kAskedNb = Asked<1, LevelChoice::kNb>("HCCL_ALGO level1:NB");
inline constexpr Quantity kAskedAhc = Asked<1, LevelChoice::kAhc>("HCCL_ALGO level1:AHC");
inline constexpr Quantity kAskedPipeline = Asked<1, LevelChoice::kPipeline>("HCCL_ALGO level1:pipeline");
inline constexpr Quantity kAskedPairwise = Asked<1, LevelChoice::kPairwise>("HCCL_ALGO level1:pairwise");
inline constexpr Quantity kAskedMeshInside = Asked<0, LevelChoice::kFullMesh>("HCCL_ALGO level0:fullmesh");
inline constexpr Quantity kAskedRingOnTop = Asked<2, LevelChoice::kRing>("HCCL_ALGO level2:ring");
inline constexpr Quantity kAskedHdOnTop = Asked<2, LevelChoice::kHd>("HCCL_ALGO level2:H-D_R");
inline constexpr Quantity kAskedNbOnTop = Asked<2, LevelChoice::kNb>("HCCL_ALGO level2:NB");
// clang-format on

}  // namespace hccl::rules
