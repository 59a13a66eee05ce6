#include "models/topology/fault_cables.h"

#include <fmt/core.h>

#include <algorithm>

namespace hcclsim {
namespace {

std::vector<hccl::RankId> RanksOf(const ClusterSpec& cluster, const FaultSpec& fault) {
  if (fault.target != FaultTarget::kServer) return fault.numbers;
  std::vector<uint32_t> servers = fault.numbers;
  std::ranges::sort(servers);
  std::vector<hccl::RankId> ranks;
  for (hccl::RankId rank = 0; rank < cluster.ranks.size(); ++rank) {
    if (std::ranges::binary_search(servers, cluster.ranks[rank].server)) ranks.push_back(rank);
  }
  return ranks;
}

void CheckRank(const ClusterSpec& cluster, hccl::RankId rank, const std::string& key) {
  if (rank >= cluster.ranks.size()) throw SpecError(key, fmt::format("there is no rank {}", rank));
}

}  // namespace

std::vector<CableId> FindFaultCables(const ClusterSpec& cluster, size_t index, const LinkNames& names) {
  const FaultSpec& fault = cluster.faults[index];
  if (fault.target == FaultTarget::kEverything) return {};
  const std::string key =
      fmt::format("faults.{}.{}", index, kFaultTargetKeys[static_cast<size_t>(fault.target)]);
  if (fault.target == FaultTarget::kLink) return {names.Find(fault.link, key)};

  std::vector<CableId> cables;
  const auto add = [&](NodeId node, bool wiring_too) {
    const std::vector<CableId> own = names.CablesOf(node, wiring_too);
    cables.insert(cables.end(), own.begin(), own.end());
    return !own.empty();
  };
  if (fault.target == FaultTarget::kSwitch) add(names.FindSwitch(fault.node, key), true);
  for (const auto& [from, to] : fault.pairs) CheckRank(cluster, std::max(from, to), key);
  for (const hccl::RankId rank : RanksOf(cluster, fault)) {
    CheckRank(cluster, rank, key);
    if (fault.target == FaultTarget::kDevice && !fault.Kills()) continue;
    if (!add(rank, false) && cluster.ranks.size() > 1)
      throw SpecError(key, fmt::format("rank {} has no link of its own to the fabric; name a `link`", rank));
    if (fault.Kills()) add(rank, true);
  }
  std::ranges::sort(cables);
  cables.erase(std::ranges::unique(cables).begin(), cables.end());
  return cables;
}

}  // namespace hcclsim
