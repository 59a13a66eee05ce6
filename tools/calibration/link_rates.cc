#include "tools/calibration/link_rates.h"

#include <fmt/core.h>

#include <algorithm>

namespace hcclsim {
namespace {

// Of one link.
struct Totals {
  double bytes = 0;
  double reduced_bytes = 0;
  double microseconds = 0;

  void Add(const Transfers& transfers) {
    bytes += transfers.bytes;
    reduced_bytes += transfers.bytes * transfers.reduced_share;
    microseconds += transfers.seconds * 1e6;
  }
};

std::string KeyOf(LinkType link, const ChipProfile& chip) {
  if (link == LinkType::kOnChip) return "device.copy";
  if (chip.mesh && chip.mesh->type == link) return "mesh.bandwidth";
  // The profiler does not always say that an HCCS link leads to a switch.
  if (chip.server_switch && (chip.server_switch->type == link ||
                             (chip.server_switch->type == LinkType::kHccsSwitch && link == LinkType::kHccs)))
    return "switch.bandwidth";
  return chip.nic_type == link ? "nic.bandwidth" : "";
}

}  // namespace

std::map<std::string, double> CostsFromTransfers(const std::vector<Transfers>& transfers,
                                                 const ChipProfile& chip, std::vector<std::string>& notes) {
  std::map<std::string, Totals> copies;
  std::map<std::string, Totals> reductions;
  for (const Transfers& each : transfers) {
    const std::string key = KeyOf(each.link, chip);
    const std::string note = fmt::format("chip {} has no {} link, so those transfers are not used", chip.name,
                                         kLinkTypeNames[static_cast<size_t>(each.link)]);
    if (key.empty() && std::ranges::find(notes, note) == notes.end()) notes.push_back(note);
    if (!key.empty())
      (each.reduced_share == 0 || key == "nic.bandwidth" ? copies : reductions)[key].Add(each);
  }

  std::map<std::string, double> costs;
  for (const auto& [key, totals] : copies) costs[key] = totals.microseconds / totals.bytes;
  // Where a link did both, its reductions took longer than copies would have.
  double extra_time = 0;
  double time_as_copies = 0;
  for (const auto& [key, totals] : reductions) {
    if (!copies.contains(key)) continue;
    extra_time += totals.microseconds - (totals.bytes * costs[key]);
    time_as_copies += totals.reduced_bytes * costs[key];
  }
  double slowdown = 1 / chip.device.inline_reduce_efficiency;
  if (time_as_copies > 0) {
    slowdown = 1 + std::max(extra_time / time_as_copies, 0.0);
    costs["device.inline_reduce_efficiency"] = slowdown;
  }
  for (const auto& [key, totals] : reductions)
    costs.try_emplace(key, totals.microseconds / (totals.bytes + (totals.reduced_bytes * (slowdown - 1))));
  // The profiler counts payload, and the profile the wire.
  if (costs.contains("nic.bandwidth")) costs["nic.bandwidth"] *= chip.device.rdma_efficiency;
  return costs;
}

}  // namespace hcclsim
