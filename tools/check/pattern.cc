#include "tools/check/pattern.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

#include "models/memory/arithmetic.h"
#include "sim/random.h"

namespace hcclsim {
namespace {

using hccl::Bytes;
using hccl::RankId;
using hccl::ReduceOp;

constexpr uint64_t kTileElements = 1024;

// Gives each rank its value for an element. When the type is too narrow for all ranks to weigh on one
// element, they take turns: each element has a window of deciding ranks, and the next element the next
// window.
class Values {
 public:
  explicit Values(const ReducingCall& call)
      : call_(call), exact_(ExactIntegersOf(call.reduction.type)), window_(Window()) {}

  int64_t Of(RankId rank, uint64_t element) const {
    const uint64_t ranks = call_.rank_count;
    const bool decides = (rank + (call_.key % ranks) + (element * window_)) % ranks < window_;
    const uint64_t noise = sim::HashPair(call_.key + rank, element);
    const auto below = [noise](int64_t bound) {
      return static_cast<int64_t>(noise % static_cast<uint64_t>(bound));
    };
    switch (call_.reduction.op) {
      case ReduceOp::SUM:
        return decides ? 1 + below(exact_.limit / static_cast<int64_t>(window_)) : 0;
      case ReduceOp::PROD:
        return (decides ? 2 + below(2) : 1) * (exact_.is_signed && (noise & 2U) != 0 ? -1 : 1);
      default: {
        const bool is_high = decides == (call_.reduction.op == ReduceOp::MAX);
        if (exact_.is_signed) return is_high ? below(exact_.limit) : -1 - below(exact_.limit);
        return below(exact_.limit / 2) + (is_high ? exact_.limit / 2 : 0);
      }
    }
  }

  int64_t Combine(int64_t left, int64_t right) const {
    switch (call_.reduction.op) {
      case ReduceOp::SUM:
        return left + right;
      case ReduceOp::PROD:
        return left * right;
      case ReduceOp::MAX:
        return std::max(left, right);
      default:
        return std::min(left, right);
    }
  }

 private:
  uint64_t Window() const {
    uint64_t widest = 1;
    if (call_.reduction.op == ReduceOp::SUM) widest = static_cast<uint64_t>(exact_.limit) / 4;
    if (call_.reduction.op == ReduceOp::PROD) {
      for (int64_t room = exact_.limit / 3; room >= 3; room /= 3) ++widest;
    }
    return std::min<uint64_t>(widest, call_.rank_count);
  }

  ReducingCall call_;
  ExactIntegers exact_;
  uint64_t window_;
};

void GenerateNoise(uint64_t key, Bytes offset, std::span<std::byte> bytes) {
  std::array<uint64_t, 32> words;
  while (!bytes.empty()) {
    const Bytes skip = offset % sizeof(uint64_t);
    const Bytes size = std::min<Bytes>(bytes.size(), sizeof words - skip);
    for (Bytes word = 0; word * sizeof(uint64_t) < skip + size; ++word) {
      // With a bit cleared in each byte, no byte is the poison.
      words[word] = sim::Scramble(key + (offset / sizeof(uint64_t)) + word) & 0xBFBFBFBFBFBFBFBFU;
    }
    std::memcpy(bytes.data(), std::as_bytes(std::span(words)).data() + skip, size);
    offset += size;
    bytes = bytes.subspan(size);
  }
}

}  // namespace

Pattern Pattern::Noise(uint64_t key, hccl::DataType type) { return {key, type}; }
Pattern Pattern::Input(const ReducingCall& call, RankId rank) { return Combine(call, rank, rank + 1); }
Pattern Pattern::Result(const ReducingCall& call) { return Combine(call, 0, call.rank_count); }

Pattern Pattern::Combine(const ReducingCall& call, RankId first_rank, RankId end_rank) {
  Pattern pattern(call.key, call.reduction.type);
  const Values values(call);
  const uint64_t elements = std::min(call.elements, kTileElements);
  pattern.tile_.resize(elements * pattern.element_size());
  for (uint64_t element = 0; element < elements; ++element) {
    int64_t value = values.Of(first_rank, element);
    for (RankId rank = first_rank + 1; rank < end_rank; ++rank) {
      value = values.Combine(value, values.Of(rank, element));
    }
    StoreInteger(pattern.type_, value, &pattern.tile_[element * pattern.element_size()]);
  }
  return pattern;
}

void Pattern::Generate(Bytes offset, std::span<std::byte> bytes) const {
  if (tile_.empty()) {
    GenerateNoise(key_, offset, bytes);
    return;
  }
  const Bytes period = tile_.size();
  while (!bytes.empty()) {
    const Bytes turn = sim::HashPair(key_, offset / period) % kTileElements * element_size();
    const Bytes from = (offset + turn) % period;
    const Bytes size = std::min({Bytes{bytes.size()}, period - from, period - (offset % period)});
    std::memcpy(bytes.data(), &tile_[from], size);
    offset += size;
    bytes = bytes.subspan(size);
  }
}

std::string Pattern::Format(const std::byte* element) const {
  if (!tile_.empty()) return FormatElement(type_, element);
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text = "0x";
  for (Bytes i = element_size(); i-- > 0;) {
    const auto byte = std::to_integer<size_t>(element[i]);
    text += {kDigits[byte / 16], kDigits[byte % 16]};
  }
  return text;
}

}  // namespace hcclsim
