#include "hccl_core/algorithms/catalog.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <string>

#include "hccl_core/types/errors.h"

namespace hccl {
namespace {

std::string Folded(std::string_view name) {
  std::string folded;
  for (const unsigned char letter : name) {
    if (letter != '-' && letter != '_' && letter != ' ') folded += static_cast<char>(std::tolower(letter));
  }
  return folded;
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

const Algorithm& FindAlgorithm(std::string_view name) {
  const std::string wanted = Folded(name);
  std::string names;
  for (const Algorithm& algorithm : BuiltinAlgorithms()) {
    if (Folded(algorithm.name) == wanted || std::ranges::count(algorithm.aliases, wanted, Folded) > 0)
      return algorithm;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", algorithm.name);
  }
  throw NotSupportException(fmt::format("unknown algorithm '{}'; expected one of {}", name, names));
}

}  // namespace hccl
