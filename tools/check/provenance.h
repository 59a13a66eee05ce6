#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "hccl_core/types/data_type.h"
#include "models/outcome.h"
#include "tools/check/rank_multisets.h"

namespace hcclsim {

// What a range of memory holds: the byte at address x is the reduction, over `ranks`, of the byte at offset
// x + `shift` of their inputs to one collective or message.
struct Content {
  static constexpr uint32_t kUnwritten = 0xFFFFFFFF;
  // A reduction of what does not belong together, which nothing can make right again. `ranks` numbers it.
  static constexpr uint32_t kMixture = 0xFFFFFFFE;

  uint32_t origin = kUnwritten;  // From Numbering.
  MultisetId ranks = 0;
  uint64_t shift = 0;  // Wraps around.

  Content Moved(hccl::Address from, hccl::Address to) const {
    return origin == kUnwritten ? *this : Content{origin, ranks, shift + from - to};
  }
  bool operator==(const Content&) const = default;
};

// A collective or a message, as the source of values.
struct Origin {
  Label label = 0;
  hccl::Reduction reduction;
  std::span<const hccl::RankId> members;  // Cluster ranks, by index.
  bool is_message = false;
};

// Makes, combines and describes values.
class Provenance {
 public:
  void Introduce(uint32_t number, const Origin& origin);
  // The input of one member, or of all (OutputRange::kAllRanks), from `offset` on, when it lies at `address`.
  Content Input(uint32_t origin, hccl::RankId member, hccl::Bytes offset, hccl::Address address);
  // Both values are as they lie at `address`.
  Content Reduce(const Content& target, const Content& operand, hccl::Reduction reduction,
                 hccl::Address address);

  // What `range` holds, as it reads in a report on the call `expected.origin`.
  std::string Describe(const Content& value, hccl::Address address, hccl::Bytes size,
                       const Content& expected) const;

 private:
  struct Mixture {
    Content target;
    Content operand;
    hccl::Reduction reduction;
  };

  std::string DescribePure(const Content& value, hccl::Address address, hccl::Bytes size,
                           const Content& expected) const;

  RankMultisets multisets_;
  std::vector<Origin> origins_;
  Arena<Mixture> mixtures_;
};

}  // namespace hcclsim
