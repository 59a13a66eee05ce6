#include "sim/simgrid_engine.h"

#include <array>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <string>

namespace hcclsim::sim {

simgrid::s4u::Engine& SimGridEngine() {
  static simgrid::s4u::Engine* const kEngine = [] {
    std::array<std::string, 2> words = {"hcclsim", "--log=root.thres:critical"};
    std::array<char*, 3> argv = {words[0].data(), words[1].data(), nullptr};
    int argc = static_cast<int>(words.size());
    auto* engine = new simgrid::s4u::Engine(&argc, argv.data());
    simgrid::s4u::create_empty_zone("hcclsim");  // The main loop does not start without a root zone.
    return engine;
  }();
  return *kEngine;
}

}  // namespace hcclsim::sim
