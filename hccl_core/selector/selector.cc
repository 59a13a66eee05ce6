#include "hccl_core/selector/selector.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "hccl_core/algorithms/catalog.h"
#include "hccl_core/collective/call_check.h"
#include "hccl_core/collective/levels.h"
#include "hccl_core/collective/programmed_call.h"
#include "hccl_core/communicator/communicator.h"
#include "hccl_core/selector/quantities.h"
#include "hccl_core/selector/rule.h"
#include "hccl_core/types/errors.h"

namespace hccl {
namespace {

using namespace rules;  // NOLINT(google-build-using-namespace): the rules' own vocabulary.

const ChipRules& RulesFor(DevType chip) {
  static const ChipRules kIdeal = RulesForIdeal();
  static const ChipRules k910 = RulesFor910();
  static const ChipRules kA2 = RulesForA2();
  static const ChipRules kA3 = RulesForA3();
  static const ChipRules k950 = RulesFor950();
  switch (chip) {
    case DevType::DEV_TYPE_GENERIC:
      return kIdeal;
    case DevType::DEV_TYPE_910:
      return k910;
    case DevType::DEV_TYPE_910B:
      return kA2;
    case DevType::DEV_TYPE_910_93:
      return kA3;
    case DevType::DEV_TYPE_950:
      return k950;
    default:
      throw NotSupportException(fmt::format("chip {} has no selection rules", Name(chip)));
  }
}

// The last level's algorithm, and what it becomes for small messages.
const Table& SmallForms() {
  static const Table kForms = {
      {kAllReduce, {kSizeAtLastLevel <= 256 * kKiB}, {"nhr", "nhr_tree"}},
      {kBroadcast, {kSizeAtLastLevel <= 2 * kMiB}, {"nhr", "nhr_tree"}},
      {kAllReduce, {kSizeAtLastLevel <= 128 * kKiB}, {"nb", "nb_tree"}},
  };
  return kForms;
}

bool Matches(const Rule& rule, const Facts& facts) {
  return rule.ops.Contains(facts.op) && std::ranges::all_of(rule.conditions, [&](const Condition& condition) {
           return condition.Holds(facts);
         });
}

// Passes over rules that start with the algorithm `unless`.
const Rule* Find(const Table& table, const Facts& facts, std::string_view unless = {}) {
  const auto rule = std::ranges::find_if(table, [&](const Rule& candidate) {
    return candidate.algorithms.front() != unless && Matches(candidate, facts);
  });
  return rule != table.end() ? &*rule : nullptr;
}

const Rule& FirstMatch(const Table& table, const Facts& facts, std::string_view unless = {}) {
  const Rule* rule = Find(table, facts, unless);
  if (rule == nullptr)
    throw NotSupportException(fmt::format("no selection rule covers this {}", Name(facts.op)));
  return *rule;
}

std::string Why(const Rule& rule, const Facts& facts) {
  std::string text;
  for (const Condition& condition : rule.conditions)
    text += (text.empty() ? "" : ", ") + condition.Describe(facts);
  if (text.empty()) text = "no earlier rule applies";
  if (!rule.ours.empty()) text += fmt::format(" (our own rule: {})", rule.ours);
  return text;
}

void RefuseUnmodelledChoices(const Facts& facts) {
  for (const LevelChoice choice : facts.asked) {
    if (choice != LevelChoice::kNhrV1 && choice != LevelChoice::kAhcBroke) continue;
    throw NotSupportException(fmt::format("HCCL_ALGO asks for {}, which is not modelled",
                                          choice == LevelChoice::kNhrV1 ? "NHR_V1" : "AHC_BROKE"));
  }
}

// The share that starts in the mesh, so that both shares need about as long.
Bytes ParallelEighths(const Facts& facts) {
  constexpr double kPortsToSwitch = 8;
  if (facts.op == Op::kScatter) return kEighths / 2;
  const double groups = facts.ranks / facts.common_module_size;
  const bool gathers = facts.op == Op::kAllGather;
  const double across = (groups - 1) / (kPortsToSwitch * (gathers ? 1 : groups));
  const double inside = gathers ? 1 : (Reduces(facts.op) ? 1.05 : 1) / facts.common_module_size;
  const auto eighths = static_cast<Bytes>(std::lround(kEighths * across / (across + inside)));
  return std::clamp<Bytes>(eighths, 1, gathers ? kEighths / 2 : kEighths - 1);
}

// Follows the chip's tables for one call, and notes why.
class Choice {
 public:
  Choice(const Facts& facts, const Communicator& communicator)
      : rules_(RulesFor(communicator.device_type())), facts_(facts) {
    const Rule* level1 = Find(rules_.level1, facts_);
    facts_.pipelined = level1 != nullptr && level1->algorithms.front() == "pipeline";
    const Rule& rule = FirstMatch(rules_.call, facts_);
    reason = fmt::format("chip {}: {}", Name(communicator.device_type()), Why(rule, facts_));
    if (facts_.pipelined && rule.algorithms.front() == "pipeline") Note("level 1", *level1);

    std::vector<std::string_view> names;
    names.reserve(rule.algorithms.size());
    for (const std::string_view name : rule.algorithms) names.push_back(Resolve(name));
    if (names.size() == 3 && facts_.superpods == 1) names.pop_back();
    if (rules_.has_small_forms) UseSmallForm(names);
    for (const std::string_view name : names) recipe.algorithms.push_back(&FindAlgorithm(name));

    const Expansion usual = communicator.capabilities().expansion;
    recipe.expansion = facts_.wants_aiv ? usual : communicator.settings().expansion.value_or(usual);
    if (rule.mode == Mode::kOnAiv) recipe.expansion = Expansion::kAiv;
    if (rule.mode == Mode::kParallel) recipe.parallel_eighths = ParallelEighths(facts_);
    if (facts_.wants_aiv && rule.mode != Mode::kOnAiv) reason += "; no AIV rule applies";
  }

  Recipe recipe;
  std::string reason;

 private:
  void Note(std::string_view what, const Rule& rule) {
    reason += fmt::format("; {}: {}", what, Why(rule, facts_));
  }

  std::string_view Resolve(std::string_view name) {
    if (name != kLevel0 && name != kLevel1 && name != kLevel2) return name;
    const Table& table = name == kLevel0 ? rules_.level0 : name == kLevel1 ? rules_.level1 : rules_.level2;
    // The pipeline spans two levels, so it cannot stand for one.
    const Rule& rule = FirstMatch(table, facts_, "pipeline");
    const double members = name == kLevel0   ? facts_.module_size
                           : name == kLevel1 ? facts_.modules / facts_.superpods
                                             : facts_.superpods;
    if (members > 1) Note(fmt::format("{} is {}", name, rule.algorithms.front()), rule);
    return rule.algorithms.front();
  }

  void UseSmallForm(std::vector<std::string_view>& names) {
    const double inner_ranks = names.size() == 1   ? 1
                               : names.size() == 2 ? facts_.module_size
                                                   : facts_.ranks / facts_.superpods;
    if (inner_ranks == facts_.ranks) return;
    facts_.size_at_last_level = facts_.size / inner_ranks;
    for (const Rule& form : SmallForms()) {
      if (form.algorithms.front() != names.back() || !Matches(form, facts_)) continue;
      names.back() = form.algorithms.back();
      Note("unsliced", form);
    }
  }

  const ChipRules& rules_;
  Facts facts_;
};

// Names each level that HCCL_ALGO sets for which `matters(level)` is false.
template <typename Matters>
std::string IdleChoices(const LevelChoices& asked, Matters matters) {
  std::string text;
  for (size_t level = 0; level < asked.size(); ++level) {
    if (asked[level] != LevelChoice::kDefault && !matters(level))
      text += fmt::format("; HCCL_ALGO level{} changes nothing here", level);
  }
  return text;
}

Choice Choose(const Call& call, const Communicator& communicator) {
  const Facts facts = GatherFacts(call, communicator);
  RefuseUnmodelledChoices(facts);
  Choice choice(facts, communicator);
  const auto levels_of = [&](const Choice& made) {
    return LayOutLevels(call, made.recipe.algorithms, communicator);
  };
  choice.reason += IdleChoices(facts.asked, [&](size_t level) {
    Facts unasked = facts;
    unasked.asked[level] = LevelChoice::kDefault;
    return !std::ranges::equal(levels_of(choice), levels_of(Choice(unasked, communicator)), {},
                               &Level::algorithm, &Level::algorithm);
  });
  return choice;
}

}  // namespace

Plan SelectPlan(const Call& call, const Communicator& communicator) {
  CheckCall(call, communicator);
  Recipe recipe{.expansion =
                    communicator.settings().expansion.value_or(communicator.capabilities().expansion)};
  const std::string unread =
      IdleChoices(communicator.settings().algo[static_cast<size_t>(call.op)], [](size_t) { return false; });
  if (IsPointToPoint(call.op)) {
    if (!call.algorithm.empty())
      throw NotSupportException(fmt::format("{} takes no algorithm", Name(call.op)));
    std::string reason = "messages go straight to their receivers" + unread;
    if (recipe.expansion == Expansion::kAiv) {
      recipe.expansion = communicator.capabilities().expansion;
      reason += "; no AIV rule applies";
    }
    return {.name = "direct", .reason = reason, .expansion = recipe.expansion};
  }
  std::string reason = "named by the call" + unread;
  if (const Program* program = ProgramOf(call)) {
    CheckProgram(*program, call, communicator.size());
    return {.name = program->name, .reason = reason, .expansion = recipe.expansion, .program = program};
  }
  for (const std::string& name : call.algorithm)
    recipe.algorithms.push_back(&FindAlgorithm(name, call.catalog.get()));
  if (recipe.algorithms.empty()) {
    Choice choice = Choose(call, communicator);
    recipe = std::move(choice.recipe);
    reason = std::move(choice.reason);
  }
  Plan plan = MakePlan(call, recipe, communicator);
  plan.reason = std::move(reason);
  if (recipe.algorithms.size() > 1 && !communicator.hierarchy().equal_modules) {
    plan.reason += fmt::format("; unequal modules are cut into groups of {}",
                               CommonSize(communicator.hierarchy().module_starts));
  }
  if (communicator.capabilities().staged)
    plan.reason += fmt::format("; expanded on {}", kExpansionNames[static_cast<size_t>(plan.expansion)]);
  return plan;
}

}  // namespace hccl
