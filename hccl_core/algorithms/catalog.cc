#include "hccl_core/algorithms/catalog.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "hccl_core/types/errors.h"
#include "hccl_core/types/text.h"

namespace hccl {
namespace {

const Algorithm* Find(const auto& algorithms, std::string_view name) {
  const std::string wanted = Fold(name);
  for (const Algorithm& algorithm : algorithms) {
    if (Fold(algorithm.name) == wanted || std::ranges::count(algorithm.aliases, wanted, Fold) > 0)
      return &algorithm;
  }
  return nullptr;
}

void Require(bool holds, std::string_view name, std::string_view complaint) {
  if (!holds) throw InvalidParamsException(fmt::format("algorithm {} {}", name, complaint));
}

}  // namespace

const std::vector<Algorithm>& BuiltinAlgorithms() {
  static const std::vector<Algorithm> kAlgorithms = {Ring(),
                                                     Ring8P(),
                                                     DoubleRing(),
                                                     Mesh(),
                                                     StagedMesh(),
                                                     ConcurrentMesh(),
                                                     OneShot(),
                                                     OrderedMesh(),
                                                     HalvingDoubling(),
                                                     RecursiveDoubling(),
                                                     Nhr(),
                                                     NhrTree(),
                                                     Nb(),
                                                     NbTree(),
                                                     Star(),
                                                     Pairwise(),
                                                     Pipeline(),
                                                     Ahc(),
                                                     DoubleTree()};
  return kAlgorithms;
}

void Catalog::Add(Algorithm algorithm) {
  RequireFree(algorithm.name);
  Require(algorithm.strands >= 1 && algorithm.strands <= kMostStrands, algorithm.name,
          fmt::format("has {} strands; expected 1 to {}", algorithm.strands, kMostStrands));
  for (const Schedule& schedule : {algorithm.reduce_scatter, algorithm.all_gather, algorithm.all_reduce,
                                   algorithm.scatter, algorithm.broadcast}) {
    Require((schedule.steps == nullptr) == (schedule.step == nullptr), algorithm.name,
            "has a schedule with only one of `steps` and `step`");
  }
  Require(algorithm.all_to_all != PairOrder::kPipelined || algorithm.grouping == Grouping::kEqual,
          algorithm.name, "needs Grouping::kEqual for PairOrder::kPipelined");
  algorithm.name = names_.emplace_back(algorithm.name);
  for (std::string_view& alias : algorithm.aliases) {
    RequireFree(alias);
    alias = names_.emplace_back(alias);
  }
  algorithm.built_in = false;
  algorithms_.push_back(std::move(algorithm));
}

void Catalog::Add(Program program) {
  RequireFree(program.name);
  Require(program.fill != nullptr, program.name, "has no `fill`");
  Require(program.count_multiple > 0 && program.count_multiple <= kGiB, program.name,
          "needs a count_multiple from 1 to 2^30");
  programs_.push_back(std::move(program));
}

const Program* Catalog::FindProgram(std::string_view name) const {
  const auto found = std::ranges::find_if(programs_, [&](const Program& program) {
    return program.imported ? program.name == name : Fold(program.name) == Fold(name);
  });
  return found != programs_.end() ? &*found : nullptr;
}

void Catalog::RequireFree(std::string_view name) const {
  if (Fold(name).empty()) throw InvalidParamsException("an algorithm has no name");
  Require(Find(BuiltinAlgorithms(), name) == nullptr, name, "has the name of one that is built in");
  Require(Find(algorithms_, name) == nullptr && FindProgram(name) == nullptr, name, "is added twice");
}

const Algorithm& FindAlgorithm(std::string_view name, const Catalog* own) {
  const Algorithm* found = Find(BuiltinAlgorithms(), name);
  if (found == nullptr && own != nullptr) found = Find(own->algorithms(), name);
  if (found != nullptr) return *found;
  std::string names;
  const auto list = [&](const auto& entries) {
    for (const auto& entry : entries) names += fmt::format("{}{}", names.empty() ? "" : ", ", entry.name);
  };
  list(BuiltinAlgorithms());
  if (own != nullptr) {
    list(own->algorithms());
    list(own->programs());
  }
  throw NotSupportException(fmt::format("unknown algorithm '{}'; expected one of {}", name, names));
}

const Program* ProgramOf(const Call& call) {
  if (!call.catalog) return nullptr;
  for (const std::string& name : call.algorithm) {
    if (const Program* program = call.catalog->FindProgram(name)) return program;
  }
  return nullptr;
}

}  // namespace hccl
