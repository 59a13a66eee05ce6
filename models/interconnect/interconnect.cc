#include "models/interconnect/interconnect.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "models/diagnosis/wording.h"

namespace hcclsim {
namespace {

// An event's tag is one of these, and a fault's number or a transfer's slot.
enum class Event : uint8_t { kFaultChanges, kTransferDone, kPatienceEnds, kReroute, kNothing };
constexpr uint32_t kEventKinds = 5;

uint32_t Tag(Event event, size_t index) {
  return (static_cast<uint32_t>(index) * kEventKinds) + static_cast<uint32_t>(event);
}

bool TakesDown(const FaultSpec& fault) {
  return fault.bandwidth ? fault.bandwidth->bytes_per_second == 0 : fault.fraction == 0;
}

}  // namespace

Interconnect::Interconnect(sim::Engine& engine, const ClusterSpec& cluster, NetworkKind network,
                           Duration patience)
    : engine_(engine),
      faults_(cluster.faults),
      patience_(patience),
      topology_(cluster),
      connections_(topology_),
      has_outages_(std::ranges::any_of(faults_, TakesDown)) {
  std::vector<Bandwidth> capacities = topology_.capacities();
  for (size_t rank = 0; rank < cluster.ranks.size() && cluster.chip.device.copy != Bandwidth::Unlimited();
       ++rank) {
    memory_hops_.push_back({static_cast<sim::LinkId>(capacities.size())});
    capacities.push_back(cluster.chip.device.copy);
  }
  network_ =
      (network == NetworkKind::kFlow ? sim::MakeFlowNetwork : sim::MakeStockNetwork)(engine, capacities);
  // Scheduled before anything else, so that a fault applies before the transfers of its instant.
  for (size_t fault = 0; fault < faults_.size(); ++fault) {
    for (const Duration time : {faults_[fault].at, faults_[fault].until}) {
      if (time < Duration::Never()) engine.At(time, {this, Tag(Event::kFaultChanges, fault)});
    }
  }
}

void Interconnect::Handle(uint32_t tag) {
  const uint32_t index = tag / kEventKinds;
  switch (static_cast<Event>(tag % kEventKinds)) {
    case Event::kNothing:
      break;
    case Event::kFaultChanges:
      ApplyFaultsOf(topology_.CableOfFault(index));
      break;
    case Event::kTransferDone:
      free_slots_.push_back(index);
      std::exchange(transfers_[index], {}).done();
      break;
    case Event::kPatienceEnds:
      if (transfers_[index].stalled_at + patience_ <= engine_.now()) engine_.Stop();
      break;
    case Event::kReroute:
      reroute_pending_ = false;
      for (uint32_t slot = 0; slot < transfers_.size(); ++slot) {
        if (transfers_[slot].done.handler != nullptr) Reroute(slot);
      }
      break;
  }
}

void Interconnect::Burden(hccl::ConnectionId connection, Direction direction, double bytes) {
  Send(connection, direction, bytes, {this, Tag(Event::kNothing, 0)});
}

// Where faults on one cable overlap, the one that began last holds.
void Interconnect::ApplyFaultsOf(CableId cable) {
  const FaultSpec* current = nullptr;
  for (size_t index = 0; index < faults_.size(); ++index) {
    const FaultSpec& fault = faults_[index];
    const bool holds =
        topology_.CableOfFault(index) == cable && fault.at <= engine_.now() && engine_.now() < fault.until;
    if (holds && (current == nullptr || fault.at >= current->at)) current = &fault;
  }
  const bool down = current != nullptr && TakesDown(*current);
  for (sim::LinkId link = 2 * cable; link < 2 * (cable + 1) && !down; ++link) {
    const Bandwidth normal = topology_.capacities()[link];
    network_->SetCapacity(
        link, current == nullptr ? normal : current->bandwidth.value_or(normal * current->fraction));
  }
  const bool was_down = std::erase(cables_down_, cable) > 0;
  if (down) cables_down_.push_back(cable);
  if (down == was_down) return;
  topology_.SetDown(cable, down);
  connections_.ForgetRoutes();
  // After the other faults of this instant, and after the transfers that end in it.
  if (!std::exchange(reroute_pending_, true)) engine_.Soon({this, Tag(Event::kReroute, 0)});
}

void Interconnect::SendAroundOutages(const Transfer& transfer) {
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<uint32_t>(transfers_.size()));
    transfers_.emplace_back();
  }
  const uint32_t slot = free_slots_.back();
  free_slots_.pop_back();
  transfers_[slot] = transfer;
  Reroute(slot);
}

void Interconnect::Reroute(uint32_t slot) {
  Transfer& transfer = transfers_[slot];
  const Path& path = connections_.PathOf(transfer.connection, transfer.direction);
  if (path.IsUp() && path.first_hop == transfer.hops) return;
  if (transfer.hops != nullptr) transfer.bytes = network_->Cancel(transfer.flow);
  transfer.hops = path.IsUp() ? path.first_hop : nullptr;
  if (path.IsUp()) {
    transfer.stalled_at = Duration::Never();
    transfer.flow = network_->Start(path.Hops(), transfer.bytes, {this, Tag(Event::kTransferDone, slot)});
  } else if (transfer.stalled_at == Duration::Never()) {
    transfer.stalled_at = engine_.now();
    if (patience_ < Duration::Never()) engine_.After(patience_, {this, Tag(Event::kPatienceEnds, slot)});
  }
}

std::optional<Failure> Interconnect::Unreachable() const {
  const auto first = std::ranges::min_element(transfers_, {}, &Transfer::stalled_at);
  if (first == transfers_.end() || first->stalled_at == Duration::Never()) return std::nullopt;
  const Connection& connection = connections_[first->connection];
  std::vector<std::string> cables;
  cables.reserve(cables_down_.size());
  for (const CableId cable : cables_down_) cables.push_back(topology_.CableName(cable));
  return Failure{
      .kind = FailureKind::kUnreachable,
      .code = connection.plane == Plane::kFabric ? "EI0013" : "EI0012",
      .message = fmt::format("rank {} has had no path to rank {} since {}, and gives up at {}; down: {}",
                             connection.rank, connection.peer, TimeText(first->stalled_at),
                             TimeText(engine_.now()), ShortList(cables, ", ")),
      .ranks = {std::min(connection.rank, connection.peer), std::max(connection.rank, connection.peer)}};
}

}  // namespace hcclsim
