#pragma once

#include "hccl_core/collective/call.h"

namespace hccl {

class Communicator;

// Throws, with EI0003 in the message, InvalidParamsException for a bad argument and NotSupportException for
// one that this chip or cluster does not take.
void CheckCall(const Call& call, const Communicator& communicator);
// The part of the check that depends on who makes the call.
void CheckOwnMessages(const Call& call, RankId rank);

}  // namespace hccl
