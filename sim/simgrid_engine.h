#pragma once

#include <mutex>

namespace simgrid::s4u {
class Engine;
}

namespace hcclsim::sim {

// SimGrid allows one engine per process. This starts it on first use, with CM02 and an empty platform.
simgrid::s4u::Engine& SimGridEngine();

// Held while the engine runs, and while a child process takes its copy of it.
std::recursive_mutex& SimGridMutex();

// For a child process: lets it build platforms beside the root zone, which it seals.
void AllowMorePlatforms();

}  // namespace hcclsim::sim
