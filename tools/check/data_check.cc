#include "tools/check/data_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "sim/random.h"
#include "tools/check/meaning.h"
#include "tools/check/numbering.h"
#include "tools/check/pattern.h"

namespace hcclsim {
namespace {

using hccl::Address;
using hccl::Bytes;
using hccl::RankId;

using Chunk = std::array<std::byte, 4 * hccl::kKiB>;

// A range of a buffer that holds `pattern` from `pattern_offset` on.
struct Contents {
  Bytes offset = 0;
  Bytes size = 0;
  const Pattern* pattern = nullptr;
  Bytes pattern_offset = 0;
};

struct InputPart {
  Bytes offset = 0;
  Bytes size = 0;
  Pattern pattern;

  Contents contents() const { return {offset, size, &pattern}; }
};

// A call that has started on one rank.
struct Running {
  uint64_t key = 0;  // The same on all ranks of a collective.
  hccl::BufferSizes sizes;
  std::vector<InputPart> input;
};

ReducingCall ReducingCallOf(const CallEvent& event, const Running& running) {
  return {.key = running.key,
          .reduction = {event.call->data_type, event.call->reduce_op},
          .rank_count = event.communicator_size,
          .elements = running.sizes.input / SizeOf(event.call->data_type)};
}

Pattern MovedInput(const CallEvent& event, const Running& running, RankId index) {
  return Pattern::Noise(sim::HashPair(running.key, index), event.call->data_type);
}

}  // namespace

class DataCheck::Parts {
 public:
  explicit Parts(Bytes memory_limit) : memory(memory_limit) {}

  void Start(const CallEvent& event) {
    Running running{.sizes = BuffersOf(*event.call, event.index, event.communicator_size)};
    memory.RequireRoom(std::max(running.sizes.input, running.sizes.output));
    if (IsPointToPoint(event.call->op)) {
      running.input = Sends(event);
    } else {
      running.key = sim::Scramble(numbering_.NextCollective(event));
      running.input.push_back({0, running.sizes.input,
                               Reduces(event.call->op)
                                   ? Pattern::Input(ReducingCallOf(event, running), event.index)
                                   : MovedInput(event, running, event.index)});
    }
    for (const InputPart& part : running.input) Fill(event, part);
    running_.insert_or_assign({event.rank, event.stream}, std::move(running));
  }

  void End(const CallEvent& event) {
    const auto node = running_.extract({event.rank, event.stream});
    const Running& running = node.mapped();
    for (const OutputRange& range : MeaningOf(*event.call, event.index, event.communicator_size)) {
      const Pattern expected = Expected(event, running, range.source);
      Compare(event, "output", event.output, {range.offset, range.size, &expected, range.source_offset});
      checked_bytes += range.size;
    }
    if (running.sizes.shared) return;
    for (const InputPart& part : running.input) Compare(event, "input", event.input, part.contents());
  }

  RealMemory memory;
  std::vector<Failure> failures;
  Bytes checked_bytes = 0;

 private:
  std::vector<InputPart> Sends(const CallEvent& event) {
    std::vector<InputPart> parts;
    Bytes offset = 0;
    for (const hccl::Message& message : event.call->messages) {
      if (!message.is_send || message.count == 0) continue;
      const uint64_t key = sim::Scramble(numbering_.NextSend(event, message.peer));
      parts.push_back({offset, message.count * SizeOf(event.call->data_type),
                       Pattern::Noise(key, event.call->data_type)});
      offset += parts.back().size;
    }
    return parts;
  }

  Pattern Expected(const CallEvent& event, const Running& running, RankId source) {
    if (IsPointToPoint(event.call->op)) {
      return Pattern::Noise(sim::Scramble(numbering_.NextReceive(event, source)), event.call->data_type);
    }
    if (source != OutputRange::kAllRanks) return MovedInput(event, running, source);
    // Working out a result visits every rank, so the ranks share it.
    const ReducingCall call = ReducingCallOf(event, running);
    auto& latest = latest_results_[event.communicator];
    if (!latest || latest->first != call) latest.emplace(call, Pattern::Result(call));
    return latest->second;
  }

  void Fill(const CallEvent& event, const InputPart& part) {
    Chunk chunk;
    for (Bytes done = 0; done < part.size; done += chunk.size()) {
      const std::span bytes(chunk.data(), std::min<Bytes>(chunk.size(), part.size - done));
      part.pattern.Generate(done, bytes);
      memory.Write(event.rank, event.input + part.offset + done, bytes);
    }
  }

  void Compare(const CallEvent& event, std::string_view buffer, Address base, const Contents& contents) {
    Chunk actual;
    Chunk expected;
    const Pattern& pattern = *contents.pattern;
    for (Bytes done = 0; done < contents.size; done += actual.size()) {
      const Bytes size = std::min<Bytes>(actual.size(), contents.size - done);
      memory.Read(event.rank, base + contents.offset + done, {actual.data(), size});
      pattern.Generate(contents.pattern_offset + done, {expected.data(), size});
      if (std::memcmp(actual.data(), expected.data(), size) == 0) continue;

      const Bytes element = pattern.element_size();
      Bytes at = 0;
      while (std::memcmp(&actual[at], &expected[at], element) == 0) at += element;
      const bool is_poison = std::ranges::all_of(std::span(&actual[at], element),
                                                 [](std::byte byte) { return byte == RealMemory::kPoison; });
      Report(event, fmt::format("{} of {}: element {} of rank {}'s {} holds {}{} and should hold {}",
                                Name(event.call->op), Name(event.call->data_type),
                                (contents.offset + done + at) / element, event.rank, buffer,
                                pattern.Format(&actual[at]), is_poison ? " (as unwritten memory does)" : "",
                                pattern.Format(&expected[at])));
      return;
    }
  }

  void Report(const CallEvent& event, std::string message) {
    const auto [entry, is_new] = failure_of_label_.try_emplace(event.label, failures.size());
    if (is_new) failures.push_back({.kind = FailureKind::kWrongResult, .message = std::move(message)});
    std::vector<RankId>& ranks = failures[entry->second].ranks;
    const auto place = std::ranges::lower_bound(ranks, event.rank);
    if (place == ranks.end() || *place != event.rank) ranks.insert(place, event.rank);
  }

  Numbering numbering_;
  std::map<std::pair<RankId, StreamId>, Running> running_;
  std::map<CommunicatorId, std::optional<std::pair<ReducingCall, Pattern>>> latest_results_;
  std::map<Label, size_t> failure_of_label_;
};

DataCheck::DataCheck(Bytes memory_limit) : parts_(std::make_unique<Parts>(memory_limit)) {}
DataCheck::~DataCheck() = default;

void DataCheck::OnCallStart(const CallEvent& event) {
  if (PromisesResult(event)) parts_->Start(event);
}

void DataCheck::OnCallEnd(const CallEvent& event) {
  if (PromisesResult(event)) parts_->End(event);
  parts_->memory.OnCallEnd(event);
}

void DataCheck::OnTask(const TaskEvent& event) { parts_->memory.OnTask(event); }

const std::vector<Failure>& DataCheck::failures() const { return parts_->failures; }
Bytes DataCheck::checked_bytes() const { return parts_->checked_bytes; }

}  // namespace hcclsim
