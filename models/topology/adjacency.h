#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "models/topology/cable_graph.h"

namespace hcclsim {

// A cable between two vertices, which are nodes or stand for some.
struct Edge {
  uint32_t a = 0;
  uint32_t b = 0;
  CableId cable = 0;
};

struct Port {
  uint32_t peer = 0;
  sim::LinkId link = 0;  // Towards the peer.
};

// The ports of each vertex, in the order of the edges.
class Adjacency {
 public:
  Adjacency() = default;
  Adjacency(size_t vertices, std::span<const Edge> edges) : starts_(vertices + 1), ports_(2 * edges.size()) {
    for (const Edge& edge : edges) {
      ++starts_[edge.a + 1];
      ++starts_[edge.b + 1];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::vector<uint32_t> next = starts_;
    for (const Edge& edge : edges) {
      ports_[next[edge.a]++] = {edge.b, ForwardLink(edge.cable)};
      ports_[next[edge.b]++] = {edge.a, ReverseOf(ForwardLink(edge.cable))};
    }
  }

  std::span<const Port> Of(uint32_t vertex) const {
    return std::span(ports_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
  }

 private:
  std::vector<uint32_t> starts_;
  std::vector<Port> ports_;
};

}  // namespace hcclsim
