#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "sim/message.h"
#include "tools/scenario/field.h"

namespace hcclsim {

inline constexpr unsigned kMaxWorkers = 1024;

// Those that this process may run on.
unsigned AvailableCores();
// What --jobs asks for, or else one for each of those cores.
unsigned WorkersOf(const Field& jobs);

// Numbered pieces of work. Only `work` runs in a worker; the other two run in the caller, as pieces end.
struct WorkBatch {
  size_t size = 0;
  std::function<sim::Message(size_t piece)> work;
  std::function<void(size_t piece, sim::Message answer)> done;
  // `work` threw, or its process died. Another worker takes its place.
  std::function<void(size_t piece, const std::string& cause)> failed;
};

// Shares the batch among forks of this process, each of which takes piece after piece. They see all that the
// caller has set up, and end with the call or with the caller.
void RunInWorkers(unsigned workers, const WorkBatch& batch);

}  // namespace hcclsim
