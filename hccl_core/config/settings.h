#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hccl_core/collective/call.h"
#include "hccl_core/types/device_type.h"
#include "hccl_core/types/ids.h"

namespace hccl {

enum class Determinism : uint8_t { kOff, kOn, kStrict };

// What HCCL_ALGO asks for at one level. kDefault stands for `NA`, `null` and a level that is not given.
enum class LevelChoice : uint8_t {
  kDefault,
  kRing,
  kHd,
  kNhr,
  kNhrV1,
  kNb,
  kAhc,
  kAhcBroke,
  kPipeline,
  kPairwise,
  kFullMesh,
};

using LevelChoices = std::array<LevelChoice, 4>;

// The HCCL environment variables that change what a call does.
struct Settings {
  Bytes buffer_size = 200 * kMiB;                       // HCCL_BUFFSIZE: each of the two staging buffers
  std::array<LevelChoices, kOpNames.size()> algo = {};  // HCCL_ALGO, indexed by Op
  Determinism determinism = Determinism::kOff;          // HCCL_DETERMINISTIC
  std::optional<Expansion> expansion;                   // HCCL_OP_EXPANSION_MODE; unset: the chip's default
  uint32_t exec_timeout_seconds = 1836;                 // HCCL_EXEC_TIMEOUT as the chip applies it; 0: never
  bool intra_roce = false;                              // HCCL_INTRA_ROCE_ENABLE
  bool inter_hccs_disabled = false;                     // HCCL_INTER_HCCS_DISABLE
  uint32_t queue_pairs = 1;                             // HCCL_RDMA_QPS_PER_CONNECTION
  Bytes multi_qp_threshold = 512 * kKiB;                // HCCL_MULTI_QP_THRESHOLD
  uint32_t rdma_timeout_exponent = 20;                  // HCCL_RDMA_TIMEOUT: 4.096 us x 2^this; 0: never
  uint32_t rdma_retries = 7;                            // HCCL_RDMA_RETRY_CNT
  // Real HCCL variables that were set but have no effect here, sorted.
  std::vector<std::string> without_effect;
};

}  // namespace hccl
