#pragma once

#include <string_view>
#include <vector>

#include "hccl_core/algorithms/algorithm.h"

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

// By name or alias, in any case and with or without `-` and `_`. Throws NotSupportException, listing the
// names.
const Algorithm& FindAlgorithm(std::string_view name);

}  // namespace hccl
