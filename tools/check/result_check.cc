#include "tools/check/result_check.h"

#include <fmt/core.h>

#include "tools/check/meaning.h"

namespace hcclsim {
namespace {

Origin OriginOf(const CallEvent& event, std::span<const hccl::RankId> members) {
  return {event.label, ReductionOf(*event.call), members, IsPointToPoint(event.call->op)};
}

}  // namespace

ResultCheck::Inputs ResultCheck::Start(const CallEvent& event, std::span<const hccl::RankId> members,
                                       const Site& site) {
  Inputs inputs;
  if (!PromisesResult(event)) return inputs;
  hccl::Address next = event.input;
  const auto add = [&](uint32_t origin, hccl::Bytes size) {
    provenance_.Introduce(origin, OriginOf(event, members));
    if (size == 0) return;
    const auto& [extent, value] = inputs.parts.emplace_back(DeviceRange{event.rank, next, size},
                                                            provenance_.Input(origin, event.index, 0, next));
    memory_.Fill(extent, value, site);
    next += size;
  };
  if (!IsPointToPoint(event.call->op))
    add(inputs.origin = numbering_.NextCollective(event), event.input_size);
  for (const auto& [is_send, peer, count] : event.call->messages) {
    if (is_send && count > 0) add(numbering_.NextSend(event, peer), count * SizeOf(event.call->data_type));
  }
  return inputs;
}

void ResultCheck::End(const CallEvent& event, std::span<const hccl::RankId> members, const Inputs& inputs) {
  if (!PromisesResult(event)) return;
  bool is_right = true;
  for (const OutputRange& range : MeaningOf(*event.call, event.index, event.communicator_size)) {
    const uint32_t origin =
        IsPointToPoint(event.call->op) ? numbering_.NextReceive(event, range.source) : inputs.origin;
    provenance_.Introduce(origin, OriginOf(event, members));
    const DeviceRange extent{event.rank, event.output + range.offset, range.size};
    is_right =
        is_right &&
        Holds(event, extent, provenance_.Input(origin, range.source, range.source_offset, extent.address));
  }
  if (SharesBuffer(event)) return;
  for (const auto& [extent, value] : inputs.parts) is_right = is_right && Holds(event, extent, value);
}

bool ResultCheck::Holds(const CallEvent& event, DeviceRange extent, const Content& expected) {
  const std::optional<ShadowMemory::Difference> wrong = memory_.Compare(extent, expected);
  if (!wrong) return true;
  std::string message;
  if (findings_.Wants(FailureKind::kWrongResult, event.label)) {
    const auto& [address, size, value, writer] = *wrong;
    message = fmt::format("step {}, {}: {} holds {}, but should hold {}; {}", event.label,
                          Name(event.call->op), memory_.Describe({event.rank, address, size}),
                          provenance_.Describe(value, address, size, expected),
                          provenance_.Describe(expected, address, size, expected),
                          writer && writer->actor != Site::Actor::kCallStart
                              ? "it was last written by " + findings_.Describe(*writer)
                              : "no instruction wrote it");
  }
  findings_.Add(FailureKind::kWrongResult, event.label, std::move(message), {event.rank});
  return false;
}

}  // namespace hcclsim
