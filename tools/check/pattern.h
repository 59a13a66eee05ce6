#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "hccl_core/types/data_type.h"
#include "hccl_core/types/ids.h"

namespace hcclsim {

// One reducing call. Its inputs are integers, chosen so that every partial result is exact in the data type
// in whatever order the ranks are combined.
struct ReducingCall {
  uint64_t key = 0;
  hccl::Reduction reduction;
  hccl::RankId rank_count = 1;
  uint64_t elements = 0;  // In each rank's input.

  bool operator==(const ReducingCall&) const = default;
};

// The contents of a buffer, of which any part can be made again without holding the whole.
class Pattern {
 public:
  // Arbitrary bytes, for data that is only moved.
  static Pattern Noise(uint64_t key, hccl::DataType type);
  static Pattern Input(const ReducingCall& call, hccl::RankId rank);
  // Worked out in plain integers, apart from the arithmetic under test.
  static Pattern Result(const ReducingCall& call);

  void Generate(hccl::Bytes offset, std::span<std::byte> bytes) const;
  std::string Format(const std::byte* element) const;
  hccl::Bytes element_size() const { return SizeOf(type_); }

 private:
  Pattern(uint64_t key, hccl::DataType type) : key_(key), type_(type) {}
  static Pattern Combine(const ReducingCall& call, hccl::RankId first_rank, hccl::RankId end_rank);

  uint64_t key_;
  hccl::DataType type_;
  // Empty for noise. The buffer repeats it, turned by a different amount each time.
  std::vector<std::byte> tile_;
};

}  // namespace hcclsim
