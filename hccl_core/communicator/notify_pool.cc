#include "hccl_core/communicator/notify_pool.h"

#include <algorithm>
#include <cctype>

namespace hccl {
namespace {

constexpr uint32_t kMaxSetsPerRank = 1U << 15U;

bool NamesAllToAll(std::string_view tag) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return !std::ranges::search(tag, std::string_view("alltoall"), {}, lower).empty();
}

}  // namespace

HcclResult NotifyPool::Init(HcclDispatcher dispatcher, uint32_t queue_pairs) {
  if (dispatcher == nullptr) return HCCL_E_PTR;
  if (queue_pairs == 0) return HCCL_E_PARA;
  dispatcher_ = dispatcher;
  queue_pairs_ = queue_pairs;
  return HCCL_SUCCESS;
}

HcclResult NotifyPool::RegisterOp(std::string_view tag) {
  if (Find(tag) != ops_.end()) return HCCL_E_PARA;
  ops_.push_back({.tag = std::string(tag), .all_to_all = NamesAllToAll(tag)});
  return HCCL_SUCCESS;
}

HcclResult NotifyPool::UnregisterOp(std::string_view tag) {
  const auto op = Find(tag);
  if (op == ops_.end()) return HCCL_E_PARA;
  ops_.erase(op);
  return HCCL_SUCCESS;
}

HcclResult NotifyPool::Alloc(std::string_view tag, RankId remote_rank, NotifyId& first) {
  if (dispatcher_ == nullptr) return HCCL_E_PTR;
  const auto op = Find(tag);
  if (op == ops_.end() || remote_rank >= kMaxRanks) return HCCL_E_PARA;
  uint32_t& taken = op->sets_taken[remote_rank];
  if (taken == kMaxSetsPerRank) return HCCL_E_MEMORY;
  const uint32_t list_position = (op->all_to_all ? kMaxSetsPerRank : 0) + taken++;
  const auto [set, is_new] = sets_.try_emplace((list_position * kMaxRanks) + remote_rank);
  if (is_new) set.value() = dispatcher_->CreateNotifies(kLinkNotifies + queue_pairs_ - 1);
  first = set->second;
  return HCCL_SUCCESS;
}

std::vector<NotifyPool::RegisteredOp>::iterator NotifyPool::Find(std::string_view tag) {
  return std::ranges::find(ops_, tag, &RegisteredOp::tag);
}

}  // namespace hccl
