#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "hccl_core/selector/facts.h"
#include "hccl_core/types/enum_set.h"

namespace hccl::rules {

using Ops = EnumSet<Op>;

inline constexpr Ops kAllReduce = {Op::kAllReduce};
inline constexpr Ops kReduceScatter = {Op::kReduceScatter};
inline constexpr Ops kAllGather = {Op::kAllGather};
inline constexpr Ops kBroadcast = {Op::kBroadcast};
inline constexpr Ops kReduce = {Op::kReduce};
inline constexpr Ops kScatter = {Op::kScatter};
inline constexpr Ops kReduceScatterV = {Op::kReduceScatterV};
inline constexpr Ops kAllGatherV = {Op::kAllGatherV};
inline constexpr Ops kAllToAll = {Op::kAllToAll};
inline constexpr Ops kAllToAllV = {Op::kAllToAllV, Op::kAllToAllVC};
inline constexpr Ops kAnyAllToAll = kAllToAll | kAllToAllV;
inline constexpr Ops kEvenRootless = kAllReduce | kReduceScatter | kAllGather;
inline constexpr Ops kRootless = kEvenRootless | kReduceScatterV | kAllGatherV;
inline constexpr Ops kSliced = kRootless | kBroadcast | kReduce | kScatter;

// In place of an algorithm's name: what that level's own table chooses.
inline constexpr std::string_view kLevel0 = "level 0";
inline constexpr std::string_view kLevel1 = "level 1";
inline constexpr std::string_view kLevel2 = "level 2";

enum class Mode : uint8_t { kPlain, kOnAiv, kParallel };

inline constexpr std::string_view kSmallExecutor = "HCCL has an executor of its own for small messages";

// The first rule of a table whose ops and conditions all match wins.
struct Rule {
  Ops ops;
  std::vector<Condition> conditions;
  // One name for a flat run, or one per level, innermost first.
  std::vector<std::string_view> algorithms;
  Mode mode = Mode::kPlain;
  // Set where the rule is ours and not HCCL's: what HCCL does there.
  std::string_view ours;
};

using Table = std::vector<Rule>;

inline Table operator+(Table first, const Table& then) {
  first.insert(first.end(), then.begin(), then.end());
  return first;
}

struct ChipRules {
  Table call;
  Table level0;
  Table level1;
  Table level2;
  // Whether NHR and NB stop slicing small messages.
  bool has_small_forms = true;
};

// What HCCL_ALGO gives at level 1 on every chip before the 950.
Table AskedLevel1();
// Level 1 where nothing else decides.
Table StaticLevel1();
Table StrictOrder();
// All-to-all through modules, as the 910 and A2 run it.
Table ModularAllToAll();

ChipRules RulesForIdeal();
ChipRules RulesFor910();
ChipRules RulesForA2();
ChipRules RulesForA3();
ChipRules RulesFor950();

}  // namespace hccl::rules
