#pragma once

namespace simgrid::s4u {
class Engine;
}

namespace hcclsim::sim {

// SimGrid allows one engine per process. This starts it on first use, with an empty platform.
simgrid::s4u::Engine& SimGridEngine();

}  // namespace hcclsim::sim
