#include "tools/workload/trust.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "hccl_core/types/capabilities.h"
#include "tools/scenario/chip_record.h"
#include "tools/scenario/scenario.h"

namespace hcclsim {
namespace {

// hccl_test rounds a size a little, and the result is still that of the size that was measured.
constexpr double kSizeSlack = 1.01;
constexpr size_t kMostKeysNamed = 3;

void Add(std::vector<std::string>& reasons, const std::string& reason) {
  if (std::ranges::find(reasons, reason) == reasons.end()) reasons.push_back(reason);
}

std::string RoundedSize(hccl::Bytes size) {
  auto value = static_cast<double>(size);
  for (const char* unit : {"B", "KiB", "MiB", "GiB"}) {
    if (value < 1000) return fmt::format("{:.3g} {}", value, unit);
    value /= 1024;
  }
  return fmt::format("{:.3g} TiB", value);
}

std::string Counted(Extent extent, std::string_view noun) {
  return fmt::format("{}{} {}{}", extent.least == extent.most ? "" : fmt::format("{} to ", extent.least),
                     extent.most, noun, extent.most == 1 ? "" : "s");
}

void CheckCount(Extent used, Extent measured, std::string_view noun, std::vector<std::string>& reasons) {
  if (used.most > measured.most) Add(reasons, fmt::format("more {}s than measured ({})", noun, used.most));
  if (used.least < measured.least)
    Add(reasons, fmt::format("fewer {}s than measured ({})", noun, used.least));
}

void CheckCluster(const Scenario& scenario, const ChipRecord& record, std::vector<std::string>& reasons) {
  if (const std::span keys(record.overridden); !keys.empty()) {
    Add(reasons,
        fmt::format("overridden {}{}", fmt::join(keys.first(std::min(keys.size(), kMostKeysNamed)), ", "),
                    keys.size() > kMostKeysNamed ? " and more" : ""));
  }
  const ClusterSpec& cluster = scenario.cluster;
  if (cluster.direct_links || cluster.fabric.server_link) Add(reasons, "other wiring inside the server");
  if (!cluster.faults.empty()) Add(reasons, "faults were not measured");
  const hccl::Settings& settings = scenario.settings;
  if (settings.intra_roce || settings.inter_hccs_disabled)
    Add(reasons, "RoCE in place of the measured links");
}

void CheckGroups(const Scenario& scenario, const MeasuredRegime& regime, std::vector<std::string>& reasons) {
  std::set<size_t> groups;
  for (const Step& step : scenario.steps) {
    if (!step.calls.empty()) groups.insert(step.group);
  }
  Extent ranks;
  Extent servers;
  for (const size_t group : groups) {
    std::set<uint32_t> used;
    for (const hccl::RankId rank : scenario.groups[group].ranks)
      used.insert(scenario.cluster.ranks[rank].server);
    ranks.Include(scenario.groups[group].ranks.size());
    servers.Include(used.size());
  }
  CheckCount(servers, regime.servers, "server", reasons);
  CheckCount(ranks, regime.ranks, "rank", reasons);
  if (servers.most > 1 && regime.servers.most > 1 && scenario.document["fabric"])
    Add(reasons, "a fabric of the scenario's own");
}

void CheckCalls(const Scenario& scenario, const MeasuredRegime& regime, std::vector<std::string>& reasons) {
  const hccl::Settings& settings = scenario.settings;
  const hccl::Expansion mode =
      settings.expansion.value_or(hccl::CapabilitiesOf(scenario.cluster.chip.family).expansion);
  std::vector<std::string> unmeasured;
  if (!regime.expansions.contains(mode)) unmeasured.push_back(fmt::format("{} expansion", Name(mode)));
  for (const Step& step : scenario.steps) {
    if (step.calls.empty()) continue;
    const hccl::Call& call = *step.calls[0];
    if (!regime.ops.contains(call.op)) Add(unmeasured, std::string(Name(call.op)));
    if (!call.algorithm.empty() || settings.algo[static_cast<size_t>(call.op)] != hccl::LevelChoices{})
      Add(reasons, "a forced algorithm");
    const auto size = static_cast<double>(step.bytes);
    if (size > static_cast<double>(regime.bytes.most) * kSizeSlack)
      Add(reasons, "sizes above " + RoundedSize(regime.bytes.most));
    if (size > 0 && size * kSizeSlack < static_cast<double>(regime.bytes.least))
      Add(reasons, "sizes below " + RoundedSize(regime.bytes.least));
  }
  if (!unmeasured.empty()) Add(reasons, fmt::format("no timings of {}", fmt::join(unmeasured, ", ")));
}

}  // namespace

void Trust::Include(const Trust& other) {
  for (const std::string& reason : other.reasons) Add(reasons, reason);
}

std::string Trust::Line() const {
  std::string line =
      reasons.empty() ? "measured regime" : fmt::format("extrapolated: {}", fmt::join(reasons, "; "));
  if (is_textbook) line = "textbook machine: no hardware is like it";
  if (!basis.empty()) line += fmt::format(" ({})", basis);
  if (!note.empty()) line += "; " + note;
  std::ranges::replace_if(line, [](char each) { return each >= 0 && each < ' '; }, ' ');
  return line;
}

Trust TrustIn(const Scenario& scenario, bool host_time) {
  const ChipProfile& chip = scenario.cluster.chip;
  const ChipRecord blank;
  const ChipRecord& record = scenario.chip_record ? *scenario.chip_record : blank;
  Trust trust{.note = std::string(Trim(record.note))};
  if (!record.measured) {
    trust.is_textbook = chip.name == Name(hccl::DevType::DEV_TYPE_GENERIC);
    trust.reasons = {fmt::format("the profile of chip {} is fitted to no timings", chip.name)};
    return trust;
  }
  const MeasuredRegime& regime = *record.measured;
  CheckGroups(scenario, regime, trust.reasons);
  CheckCalls(scenario, regime, trust.reasons);
  CheckCluster(scenario, record, trust.reasons);
  trust.basis =
      fmt::format("{} is fitted to {} of {}{}, with a median error of {:.1f}%", chip.name,
                  Counted(regime.ranks, "rank"), Counted(regime.servers, "server"),
                  host_time && !regime.host_time ? ", device time only" : "", regime.median_error * 100);
  return trust;
}

}  // namespace hcclsim
