#pragma once

#include <cstdint>

#include "sim/child_process.h"

namespace hcclsim::sim {

// What follows each order is in its comment.
enum class Cm02Order : uint8_t {
  kSetCapacity,  // LinkId, Bandwidth.
  kStart,        // FlowId, bytes (double), a count (size_t) and as many LinkIds, whose capacity has been set.
  kCancel,       // FlowId.
};

// Moves flows with SimGrid's stock CM02 model. A question is the time, then the orders to carry out at that
// time. The answer is when the next flow will end (an optional Duration), the bytes that a cancelled flow had
// left, and then the flows that have ended since the last answer.
ChildProcess::Server MakeCm02Server();

}  // namespace hcclsim::sim
