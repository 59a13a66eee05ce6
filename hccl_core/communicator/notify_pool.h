#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hccl_core/platform/dispatcher.h"
#include "hccl_core/types/errors.h"
#include "hccl_core/types/id_map.h"

namespace hccl {

// Ready, fin and fin-ack. Each queue pair after the first adds one more fin.
inline constexpr uint32_t kLinkNotifies = 3;

// One device's link notifies: a growing list of sets per remote rank. Every op walks a list from its start,
// so ops share notifies; ops with "alltoall" in their tag walk lists of their own.
class NotifyPool {
 public:
  HcclResult Init(HcclDispatcher dispatcher, uint32_t queue_pairs = 1);
  HcclResult RegisterOp(std::string_view tag);
  HcclResult UnregisterOp(std::string_view tag);
  // Gives the first id of the op's next set for a link to `remote_rank`.
  HcclResult Alloc(std::string_view tag, RankId remote_rank, NotifyId& first);

  uint32_t queue_pairs() const { return queue_pairs_; }

 private:
  struct RegisteredOp {
    std::string tag;
    bool all_to_all = false;
    IdMap<RankId, uint32_t> sets_taken;
  };

  std::vector<RegisteredOp>::iterator Find(std::string_view tag);

  HcclDispatcher dispatcher_ = nullptr;
  uint32_t queue_pairs_ = 1;
  std::vector<RegisteredOp> ops_;
  IdMap<uint32_t, NotifyId> sets_;
};

}  // namespace hccl
