#include "tools/scenario/chip_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "tools/scenario/builtin_chips.h"

namespace hcclsim {
namespace {

constexpr size_t kMaxBases = 8;
constexpr uint32_t kMaxDevicesPerServer = 1024;

void AddLink(std::vector<ChipParameter>& table, const std::string& section, LinkSpec& link, LinkType& type) {
  table.push_back({section + ".bandwidth", &link.bandwidth, "Of one link, in each direction", true});
  table.push_back({section + ".latency", &link.latency, "Of one link", true});
  table.push_back({section + ".type", &type, "As HCCL's profiler names it"});
}

void ReadValue(const Field& field, Duration& value) { value = field.Time(); }
void ReadValue(const Field& field, uint32_t& value) { value = field.Count(1, kMaxDevicesPerServer); }
void ReadValue(const Field& field, bool& value) { value = field.Bool(); }
void ReadValue(const Field& field, LinkType& value) { value = field.Choice<LinkType>(kLinkTypeNames); }

void ReadValue(const Field& field, Bandwidth& value) {
  // Only a rate that has no limit by default may have none.
  if (value != Bandwidth::Unlimited() || Fold(field.Text()) != "unlimited") value = field.Rate();
}

void ReadValue(const Field& field, double& value) {
  // Only an overhead, which is none by default, may be none.
  const bool is_overhead = value == 0;
  value = field.Percentage();
  if (is_overhead && value > 1) field.Fail("expected an overhead from 0% to 100%");
  if (!is_overhead && (value < 1e-4 || value > 1)) field.Fail("expected an efficiency from 0.01% to 100%");
}

// Reads the parameters whose keys start with `prefix` from `map`, which may also hold `keys`.
void ReadSection(const Field& map, const std::string& prefix, const std::vector<ChipParameter>& table,
                 std::vector<std::string_view> keys = {}) {
  std::vector<std::pair<std::string_view, const ChipParameter*>> children;  // No parameter: a section.
  for (const ChipParameter& parameter : table) {
    if (!parameter.key.starts_with(prefix)) continue;
    const std::string_view rest = std::string_view(parameter.key).substr(prefix.size());
    const std::string_view key = rest.substr(0, rest.find('.'));
    if (!children.empty() && children.back().first == key) continue;
    children.emplace_back(key, key == rest ? &parameter : nullptr);
    if (std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
  }
  map.AllowKeys(keys);
  for (const auto& [key, parameter] : children) {
    const Field field = map[key];
    if (parameter == nullptr) {
      ReadSection(field, fmt::format("{}{}.", prefix, key), table);
    } else if (field || parameter->required) {
      std::visit([&](auto* value) { ReadValue(field, *value); }, parameter->value);
    }
  }
}

Field FindProfile(const Field& name) {
  std::vector<std::string_view> names;
  for (const BuiltinChip& chip : BuiltinChips()) {
    names.push_back(chip.name);
    Field profile = Field::Parse(chip.yaml, fmt::format("built-in chip {}", chip.name));
    const auto matches = [&](const Field& alias) { return Fold(alias.Text()) == Fold(name.Text()); };
    if (matches(profile["name"]) || std::ranges::any_of(profile["aliases"].Items(), matches)) return profile;
  }
  const std::string path = name.Path();
  if (std::error_code error; !std::filesystem::exists(path, error)) {
    name.Fail(fmt::format("{} is neither a built-in chip nor a file; {}", Quote(name.Text()),
                          Suggest(name.Text(), names)));
  }
  return Field::Load(path);
}

}  // namespace

std::vector<Field> LayersOf(const Field& chip) {
  if (!chip) chip.Fail("missing; expected a name such as a2 or ideal, a file, or {base: a2, ...}");
  std::vector<Field> layers;
  for (Field next = chip; next; next = layers.front()["base"]) {
    if (layers.size() > kMaxBases)
      next.Fail(fmt::format("more than {} bases in a row; does a file name itself?", kMaxBases));
    layers.insert(layers.begin(), next.IsMap() ? next : FindProfile(next));
  }
  return layers;
}

std::vector<ChipParameter> ParametersOf(ChipProfile& chip) {
  DeviceCosts& device = chip.device;
  std::vector<ChipParameter> table = {
      {"devices_per_server", &chip.devices_per_server, "Unless a scenario says otherwise"},
      {"max_devices_per_server", &chip.max_devices_per_server, "In the largest server"},
      {"device.remote_notify", &device.remote_notify, "Setting a peer's notify"},
      {"device.doorbell", &device.doorbell, "Handing a work request to the NIC"},
      {"device.sdma_setup", &device.sdma_setup, "Before an SDMA task moves its first byte"},
      {"device.kernel_setup", &device.kernel_setup, "Before a reduce kernel moves its first byte"},
      {"device.copy", &device.copy, "Copies within the device, which share it"},
      {"device.kernel_reduce", &device.kernel_reduce, "Reductions that SDMA cannot do"},
      {"device.inline_reduce_efficiency", &device.inline_reduce_efficiency,
       "The rate of a reducing SDMA task over that of a copy"},
      {"device.rdma_efficiency", &device.rdma_efficiency, "Payload bytes over wire bytes"},
      {"device.unaligned_overhead", &device.unaligned_overhead,
       "Extra SDMA traffic when addresses differ modulo 16 KiB"},
      {"device.instant_notifies", &device.instant_notifies, "A notify does not wait out its path's latency"},
  };
  for (size_t mode = 0; mode < chip.expansion.size(); ++mode) {
    const std::string section = fmt::format("expansion.{}.", hccl::kExpansionNames[mode]);
    ExpansionCosts& costs = chip.expansion[mode];
    table.push_back({section + "host_per_call", &costs.host_per_call,
                     "On the host, which runs ahead of the device, for each call"});
    table.push_back({section + "host_per_task", &costs.host_per_task, "On the host, for each task"});
    table.push_back({section + "call_start", &costs.call_start, "On the stream, before a call's first task"});
    table.push_back({section + "expand_per_call", &costs.expand_per_call,
                     "On the AI CPU, beside the running tasks, for each call"});
    table.push_back({section + "expand_per_task", &costs.expand_per_task, "On the AI CPU, for each task"});
    table.push_back({section + "per_task", &costs.per_task, "On its stream, for each task"});
    table.push_back({section + "local_notify", &costs.local_notify,
                     "To signal another stream of the device; a master starts its slaves one by one"});
    table.push_back({section + "stream_rate_direct", &costs.stream_rate_direct,
                     "The most that one stream moves over a direct link"});
    table.push_back({section + "stream_rate_switched", &costs.stream_rate_switched,
                     "The most that one stream moves through a switch"});
  }
  AddLink(table, "nic", chip.nic, chip.nic_type);
  if (chip.mesh) {
    table.push_back(
        {"mesh.devices", &chip.mesh->devices, "Each block of this many has a link for every pair", true});
    AddLink(table, "mesh", chip.mesh->link, chip.mesh->type);
  }
  if (chip.server_switch) {
    AddLink(table, "switch", chip.server_switch->link, chip.server_switch->type);
    table.push_back({"switch.spans_superpod", &chip.server_switch->spans_superpod,
                     "It joins the servers of a superpod too"});
  }
  return table;
}

ChipProfile ReadChip(const Field& chip) {
  const std::vector<Field> layers = LayersOf(chip);
  Field profile = layers.front();
  for (const Field& layer : std::span(layers).subspan(1)) profile = layer.MergedOver(profile);
  if (const Field format = profile["format"]) format.Integer(1, 1);
  ChipProfile result{.name = profile["name"] ? profile["name"].Text() : "custom"};
  if (profile["mesh"]) result.mesh.emplace();
  if (profile["switch"]) result.server_switch.emplace();
  ReadSection(profile, "", ParametersOf(result),
              {"format", "name", "aliases", "description", "note", "base", "family", "mesh", "switch",
               "sources", "measured"});

  using enum hccl::DevType;
  const std::vector families = {DEV_TYPE_GENERIC, DEV_TYPE_910, DEV_TYPE_910B, DEV_TYPE_910_93, DEV_TYPE_950};
  std::vector<std::string_view> names(families.size());
  std::ranges::transform(families, names.begin(), [](hccl::DevType type) { return hccl::Name(type); });
  result.family = families[profile["family"].Choice(names)];
  // Whoever asks for a larger server means it to hold that many.
  result.max_devices_per_server = std::max(result.max_devices_per_server, result.devices_per_server);
  return result;
}

ChipProfile LoadChip(const std::string& name_or_file) {
  return ReadChip(Field::Literal(name_or_file, "chip"));
}

}  // namespace hcclsim
