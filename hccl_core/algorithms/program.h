#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "hccl_core/collective/call.h"
#include "hccl_core/types/enum_set.h"

namespace hccl {

class InsQueue;
class Caller;

// Why a program cannot finish, whatever its timing.
struct Flaw {
  enum class Kind : uint8_t { kDeadlock, kMismatch };

  Kind kind = Kind::kDeadlock;
  std::string message;
  std::vector<RankId> ranks;  // Indices in the communicator.
};

// An algorithm that is written as instructions. Its staging, slicing and handshakes are its own.
struct Program {
  std::string name;
  EnumSet<Op> ops;
  // Appends one rank's part in a call to `master` and to the slaves that it forks.
  std::function<void(const Caller& caller, InsQueue& master)> fill;

  // Other calls are refused.
  RankId only_size = 0;  // The one number of ranks that it works for, or 0.
  bool in_place = true;
  bool out_of_place = true;
  uint64_t count_multiple = 1;  // Of Call::count.

  // The sizes of the larger buffer that it is meant for. Others run, with a warning.
  Bytes min_bytes = 0;
  Bytes max_bytes = kMaxBufferBytes;

  // The SCRATCH that each rank needs, if the staging buffer may be too small.
  std::function<Bytes(const Call& call, RankId ranks)> scratch_size;

  // It was written for another runtime: the chip's limit on queues does not hold, and no reduction is atomic.
  bool imported = false;
  // Off: the op only gives the buffers their sizes.
  bool promises_result = true;
  std::vector<Flaw> flaws;
};

}  // namespace hccl
