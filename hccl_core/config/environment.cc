#include "hccl_core/config/environment.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "hccl_core/config/algo_variable.h"
#include "hccl_core/types/enum_set.h"
#include "hccl_core/types/text.h"

namespace hccl {
namespace {

using enum DevType;
using Chips = EnumSet<DevType>;

constexpr Chips kIdeal = {DEV_TYPE_GENERIC, DEV_TYPE_NOSOC};
constexpr Chips kBeforeA2 = {DEV_TYPE_910, DEV_TYPE_310P3};
constexpr Chips kA2AndA3 = {DEV_TYPE_910B, DEV_TYPE_910_93};
constexpr Chips k950 = {DEV_TYPE_950};
constexpr Chips kSinceA2 = kA2AndA3 | k950 | kIdeal;
constexpr Chips kBefore950 = kBeforeA2 | kA2AndA3 | kIdeal;
constexpr Chips kAll = kBefore950 | k950;
constexpr Chips kWithModules = Chips{DEV_TYPE_910B} | kIdeal;

constexpr uint32_t kTimeoutUnit = 68;  // Before A2, the hardware counts up to 255 of these many seconds.
constexpr uint32_t kAivTimeout = 1091;

// One variable on its way into the settings.
struct Reading {
  const EnvironmentVariable& variable;
  DevType chip;
  Settings& settings;

  [[noreturn]] void Refuse(std::string_view expected) const { throw EnvironmentError(variable, expected); }

  uint32_t Whole(uint32_t low, uint32_t high, std::string_view remark = "") const {
    const std::optional<uint32_t> number = ParseWhole(variable.value);
    if (!number || *number < low || *number > high) {
      Refuse(fmt::format("a whole number from {} to {}{}", low, high, remark));
    }
    return *number;
  }

  // The index of the value in `words`, in any letter case.
  size_t Word(const std::vector<std::string_view>& words) const {
    for (size_t i = 0; i < words.size(); ++i) {
      if (EqualIgnoringCase(words[i], variable.value)) return i;
    }
    Refuse(Alternatives(words));
  }

  std::string OnChip() const { return fmt::format(" on chip {}", Name(chip)); }
};

struct ExpansionMode {
  std::string_view name;
  std::optional<Expansion> expansion;  // Unset if the twin has no model of it.
  Chips accepted;
  Chips honoured;  // The other chips that accept it keep their default.
};

constexpr auto kExpansionModes = std::to_array<ExpansionMode>({
    {"HOST", Expansion::kHost, kBefore950, kAll},
    {"HOST_TS", Expansion::kHost, kBefore950, Chips{DEV_TYPE_910B} | kIdeal},
    {"AI_CPU", Expansion::kAiCpu, kAll, kSinceA2 | Chips{DEV_TYPE_310P3}},
    {"AICPU_TS", Expansion::kAiCpu, k950 | kIdeal, kAll},
    {"AICPU_CacheDisable", Expansion::kAiCpu, kAll, kSinceA2},
    {"AIV", Expansion::kAiv, kAll, kSinceA2},
    {"CCU_MS", std::nullopt, {}, {}},
    {"CCU_SCHED", std::nullopt, {}, {}},
});

void ReadExpansionMode(const Reading& in) {
  std::vector<std::string_view> accepted;
  std::string remark;
  for (const ExpansionMode& mode : kExpansionModes) {
    const bool chosen = mode.name == in.variable.value;
    if (chosen && !mode.expansion)
      remark = fmt::format(": {} runs on the CCU, which is not modelled", mode.name);
    if (!mode.accepted.Contains(in.chip)) continue;
    accepted.push_back(mode.name);
    if (!chosen) continue;
    if (mode.honoured.Contains(in.chip)) {
      in.settings.expansion = mode.expansion;
    } else {
      in.settings.without_effect.push_back(in.variable.name);
    }
    return;
  }
  in.Refuse(Alternatives(accepted) + in.OnChip() + remark);
}

void ReadDeterminism(const Reading& in) {
  in.settings.determinism = static_cast<Determinism>(in.Word({"false", "true", "strict"}));
  if (in.settings.determinism == Determinism::kStrict && kBeforeA2.Contains(in.chip)) {
    in.Refuse("false or true" + in.OnChip());
  }
}

// Seconds with at most two decimals, in hundredths.
std::optional<uint64_t> ParseHundredths(std::string_view text) {
  const size_t point = std::min(text.find('.'), text.size());
  const std::string_view decimals = point == text.size() ? "0" : text.substr(point + 1);
  const std::optional<uint32_t> whole = ParseWhole(text.substr(0, point));
  const std::optional<uint32_t> fraction = ParseWhole(decimals);
  if (!whole || !fraction || decimals.size() > 2) return std::nullopt;
  return (uint64_t{*whole} * 100) + (uint64_t{*fraction} * (decimals.size() == 1 ? 10 : 1));
}

void ReadExecTimeout(const Reading& in) {
  const bool in_units = kBeforeA2.Contains(in.chip);
  const uint64_t most = in_units ? 255 * kTimeoutUnit : INT32_MAX;
  const std::optional<uint64_t> hundredths = ParseHundredths(in.variable.value);
  if (!hundredths || *hundredths > most * 100 || (in_units && *hundredths == 0)) {
    in.Refuse(fmt::format("seconds from {} to {}{}, with at most two decimals", in_units ? "1" : "0 (never)",
                          most, in.OnChip()));
  }
  const auto down = static_cast<uint32_t>(*hundredths / 100);
  const auto up = static_cast<uint32_t>((*hundredths + 99) / 100);
  if (in.settings.expansion == Expansion::kAiv) {
    if (down != up) in.Refuse("whole seconds: the finer timeout of AIV mode is not modelled");
    in.settings.exec_timeout_seconds = up == 0 ? kAivTimeout : std::min(up, kAivTimeout);
  } else {
    in.settings.exec_timeout_seconds = in_units ? std::max(down / kTimeoutUnit, 1U) * kTimeoutUnit : up;
  }
}

void ReadRdmaTimeout(const Reading& in) {
  uint32_t& exponent = in.settings.rdma_timeout_exponent;
  if ((k950 | kIdeal).Contains(in.chip)) {
    exponent = in.Whole(0, 31, in.OnChip());
  } else {
    exponent = in.Whole(5, kA2AndA3.Contains(in.chip) ? 20 : 24, in.OnChip());
  }
}

struct Rule {
  std::string_view name;
  Chips honoured;  // The other chips only check the value.
  void (*read)(const Reading&);
};

// Applied in this order: the timeout depends on the expansion mode, and the PCIe switch on the RoCE one.
constexpr auto kRules = std::to_array<Rule>({
    {"HCCL_ALGO", kAll,
     [](const Reading& in) { in.settings.algo = ParseAlgoVariable(in.variable, in.chip); }},
    {"HCCL_BUFFSIZE", kAll,
     [](const Reading& in) {
       in.settings.buffer_size = in.Whole(1, kMaxBufferBytes / kMiB, " (MiB)") * kMiB;
     }},
    {"HCCL_DETERMINISTIC", kAll, ReadDeterminism},
    {"HCCL_OP_EXPANSION_MODE", kAll,
     [](const Reading& in) {
       ReadExpansionMode(in);
       if (in.settings.expansion == Expansion::kAiv) in.settings.exec_timeout_seconds = kAivTimeout;
     }},
    {"HCCL_EXEC_TIMEOUT", kAll, ReadExecTimeout},
    {"HCCL_INTRA_ROCE_ENABLE", kWithModules,
     [](const Reading& in) { in.settings.intra_roce = in.Word({"0", "1"}) == 1; }},
    {"HCCL_INTRA_PCIE_ENABLE", kWithModules,
     [](const Reading& in) {
       if (in.Word({"0", "1"}) == 1 && in.settings.intra_roce)
         in.Refuse("0 while HCCL_INTRA_ROCE_ENABLE is 1");
     }},
    {"HCCL_INTER_HCCS_DISABLE", Chips{DEV_TYPE_910_93} | kIdeal,
     [](const Reading& in) { in.settings.inter_hccs_disabled = in.Word({"FALSE", "TRUE"}) == 1; }},
    {"HCCL_RDMA_QPS_PER_CONNECTION", kSinceA2,
     [](const Reading& in) { in.settings.queue_pairs = in.Whole(1, 32); }},
    {"HCCL_MULTI_QP_THRESHOLD", kSinceA2,
     [](const Reading& in) { in.settings.multi_qp_threshold = in.Whole(1, 8192, " (KiB)") * kKiB; }},
    {"HCCL_RDMA_TIMEOUT", kAll, ReadRdmaTimeout},
    {"HCCL_RDMA_RETRY_CNT", kAll, [](const Reading& in) { in.settings.rdma_retries = in.Whole(1, 7); }},
});

constexpr auto kNeverModelled = std::to_array<std::string_view>({
    "HCCL_ALG_MULTIPLE_DIMENSION_SPLIT_RATIO",
    "HCCL_CONNECT_TIMEOUT",
    "HCCL_DEBUG_CONFIG",
    "HCCL_DFS_CONFIG",
    "HCCL_DIAGNOSE_ENABLE",
    "HCCL_ENTRY_LOG_ENABLE",
    "HCCL_HOST_SOCKET_PORT_RANGE",
    "HCCL_IF_BASE_PORT",
    "HCCL_IF_IP",
    "HCCL_LOGIC_SUPERPOD_ID",
    "HCCL_NPU_SOCKET_PORT_RANGE",
    "HCCL_OP_RETRY_ENABLE",
    "HCCL_OP_RETRY_PARAMS",
    "HCCL_RDMA_PCIE_DIRECT_POST_NOSTRICT",
    "HCCL_RDMA_QP_PORT_CONFIG_PATH",
    "HCCL_RDMA_SL",
    "HCCL_RDMA_TC",
    "HCCL_SOCKET_FAMILY",
    "HCCL_SOCKET_IFNAME",
    "HCCL_TUNER_PLUGIN",
    "HCCL_USE_NEW_SELECTOR",
    "HCCL_WHITELIST_DISABLE",
    "HCCL_WHITELIST_FILE",
    "HCOMM_DEBUG_CONFIG",
    "HCOMM_TA_CTP_UB_TIMEOUT",
    "HCOMM_TA_RTP_UBOE_TIMEOUT",
    "HCOMM_TA_RTP_UB_TIMEOUT",
});

// A script saved with CRLF leaves a carriage return at the end of each value.
EnvironmentVariable Trimmed(EnvironmentVariable variable) {
  constexpr std::string_view kSpace = " \t\r\n";
  variable.value.erase(variable.value.find_last_not_of(kSpace) + 1);
  variable.value.erase(0, variable.value.find_first_not_of(kSpace));
  return variable;
}

}  // namespace

EnvironmentError::EnvironmentError(const EnvironmentVariable& variable, std::string_view expected)
    : InvalidParamsException(
          fmt::format("EI0001: {} is \"{}\"; expected {}", variable.name, variable.value, expected)),
      variable_(variable.name) {}

std::vector<std::string_view> KnownVariables() {
  std::vector<std::string_view> names(kNeverModelled.begin(), kNeverModelled.end());
  for (const Rule& rule : kRules) names.push_back(rule.name);
  std::ranges::sort(names);
  return names;
}

bool IsKnownVariable(std::string_view name) { return std::ranges::binary_search(KnownVariables(), name); }

Settings ParseSettings(const std::vector<EnvironmentVariable>& variables, DevType chip) {
  Settings settings;
  for (const EnvironmentVariable& variable : variables) {
    if (!IsKnownVariable(variable.name)) throw EnvironmentError(variable, "the name of an HCCL variable");
    if (std::ranges::count(variables, variable.name, &EnvironmentVariable::name) > 1) {
      throw EnvironmentError(variable, "it to be set only once");
    }
    if (std::ranges::count(kNeverModelled, variable.name) > 0)
      settings.without_effect.push_back(variable.name);
  }
  Settings discarded;
  for (const Rule& rule : kRules) {
    const auto variable = std::ranges::find(variables, rule.name, &EnvironmentVariable::name);
    if (variable == variables.end()) continue;
    const bool honoured = rule.honoured.Contains(chip);
    rule.read({Trimmed(*variable), chip, honoured ? settings : discarded});
    if (!honoured) settings.without_effect.push_back(variable->name);
  }
  std::ranges::sort(settings.without_effect);
  return settings;
}

}  // namespace hccl
