#include "models/machine.h"

namespace hcclsim {
namespace {

// How long a queue pair keeps trying: the first attempt and each retry wait 4.096 us x 2^HCCL_RDMA_TIMEOUT.
Duration RetryTime(const hccl::Settings& settings) {
  if (settings.rdma_timeout_exponent == 0) return Duration::Never();
  const auto attempt = static_cast<double>(Duration::Nanoseconds(4096).ps) *
                       static_cast<double>(uint64_t{1} << settings.rdma_timeout_exponent);
  return Duration::FromPicoseconds(attempt * (settings.rdma_retries + 1));
}

}  // namespace

Machine::Machine(const ClusterSpec& cluster, const hccl::Settings& settings, NetworkKind network)
    : chip(cluster.chip),
      notifies(engine),
      interconnect(engine, cluster, network, RetryTime(settings)),
      nic(engine, chip.device, interconnect, notifies, tally) {
  devices.reserve(cluster.ranks.size());
  for (hccl::RankId rank = 0; rank < cluster.ranks.size(); ++rank)
    devices.emplace_back(rank, notifies, interconnect.connections());
}

}  // namespace hcclsim
