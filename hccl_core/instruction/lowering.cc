#include "hccl_core/instruction/lowering.h"

#include <fmt/core.h>

#include "hccl_core/communicator/endpoint.h"
#include "hccl_core/types/errors.h"

namespace hccl {
namespace {

Address AddressIn(const BufferSet& buffers, const Operand& operand) {
  if (SizeOf(operand) == 0) return 0;
  if (const auto* slice = std::get_if<DataSlice>(&operand)) return buffers.AddressOf(*slice);
  const Address address = std::get<DataBuffer>(operand).GetAddr();
  if (address == 0) throw BadAccess<NullPtrException>("a buffer has the address 0");
  return address;
}

Address RemoteAddress(const BufferSet& shared, const Operand& operand) {
  const DataBuffer range(AddressIn(shared, operand), SizeOf(operand));
  if (range.GetSize() == 0 || shared.input.Contains(range) || shared.output.Contains(range) ||
      shared.scratch.Contains(range)) {
    return range.GetAddr();
  }
  throw BadAccess<InvalidParamsException>(
      fmt::format("{} lies in no buffer that the peer shares", Describe(operand)));
}

}  // namespace

const Link& Lowering::LinkOf(const LinkInstruction& instruction) const {
  const LinkData& name = *instruction.GetLink();
  if (instruction.GetRemoteRank() != name.GetRemoteRankId()) {
    throw InvalidParamsException("the link leads to another rank than the remote one");
  }
  const Link* link = context_.find_link ? context_.find_link(name) : nullptr;
  if (link == nullptr || link->port != name.GetPortType()) throw NullPtrException("no such link is up");
  return *link;
}

Address Lowering::LocalAddress(const Operand& operand) const { return AddressIn(context_.buffers, operand); }

void Lowering::RequireQueue(QueueId queue) const {
  if (queue >= queue_count_) throw NullPtrException(fmt::format("there is no queue {}", queue));
}

void Lowering::RunTransfer(InsValue value, const Operand& local, const Operand& remote, bool reads) const {
  value.size = SizeOf(local);
  if (value.size != SizeOf(remote)) {
    const std::string message =
        fmt::format("the local size {} and the remote size {} differ", value.size, SizeOf(remote));
    // HCCL's host and AI CPU interpreters disagree on this error.
    if (context_.expansion.value_or(context_.interpreter.capabilities().expansion) == Expansion::kHost) {
      throw NotSupportException(message);
    }
    throw InvalidParamsException(message);
  }
  (reads ? value.target : value.source) = LocalAddress(local);
  (reads ? value.source : value.target) = RemoteAddress(value.link->remote->exported(), remote);
  Run(value);
}

}  // namespace hccl
