#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "hccl_core/algorithms/algorithm.h"
#include "hccl_core/algorithms/program.h"

namespace hccl {

Algorithm Ring();
Algorithm Ring8P();
Algorithm DoubleRing();
Algorithm Mesh();
Algorithm StagedMesh();
Algorithm ConcurrentMesh();
Algorithm OneShot();
Algorithm OrderedMesh();
Algorithm HalvingDoubling();
Algorithm RecursiveDoubling();
Algorithm Nhr();
Algorithm NhrTree();
Algorithm Nb();
Algorithm NbTree();
Algorithm Star();
Algorithm Pairwise();
Algorithm Pipeline();
Algorithm Ahc();
Algorithm DoubleTree();

const std::vector<Algorithm>& BuiltinAlgorithms();

// Algorithms that are not built in. A call that carries the catalog can name them.
class Catalog {
 public:
  Catalog() = default;
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  // Both throw InvalidParamsException for a name that is taken, and for fields that make no sense.
  void Add(Algorithm algorithm);
  void Add(Program program);

  const std::deque<Algorithm>& algorithms() const { return algorithms_; }
  const std::deque<Program>& programs() const { return programs_; }
  // Null if there is none. An imported program's name is that of a file, and must match exactly.
  const Program* FindProgram(std::string_view name) const;

 private:
  void RequireFree(std::string_view name) const;

  std::deque<Algorithm> algorithms_;
  std::deque<Program> programs_;
  std::deque<std::string> names_;  // What the algorithms' names and aliases point to.
};

// By name or alias, in any case and with or without `-` and `_`. Throws NotSupportException, listing the
// names.
const Algorithm& FindAlgorithm(std::string_view name, const Catalog* own = nullptr);

// The first program that the call names, or null.
const Program* ProgramOf(const Call& call);

}  // namespace hccl
