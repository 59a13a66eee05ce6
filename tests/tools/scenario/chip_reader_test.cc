#include "tools/scenario/chip_reader.h"

#include <gmock/gmock.h>

#include "program.h"
#include "refusal.h"
#include "tools/scenario/builtin_chips.h"

namespace hcclsim {
namespace {

using testing::HasSubstr;

ChipProfile ChipOf(const std::string& yaml) { return ReadChip(Field::ParseInline(yaml, "chip")); }

TEST(Chip, EveryBuiltinLoadsUnderItsFileName) {
  EXPECT_GE(BuiltinChips().size(), 5);
  for (const BuiltinChip& chip : BuiltinChips()) EXPECT_EQ(LoadChip(std::string(chip.name)).name, chip.name);
}

TEST(Chip, AnswersToTheNamesThatPeopleUse) {
  for (const auto& [alias, name] : {std::pair("910B", "a2"),
                                    {"ascend910b3", "a2"},
                                    {"A2", "a2"},
                                    {"Ascend910_93", "a3"},
                                    {"910c", "a3"},
                                    {"A5", "950"},
                                    {"910A", "910"},
                                    {"Ascend 910", "910"}}) {
    EXPECT_EQ(LoadChip(alias).name, name) << alias;
  }
  EXPECT_THAT(RefusalOf([] { LoadChip("idael"); }), HasSubstr("did you mean 'ideal'?"));
}

TEST(Chip, OverridesMergeKeyByKey) {
  const ChipProfile base = LoadChip("a2");
  const ChipProfile chip = ChipOf(
      "{base: a2, nic: {bandwidth: 400Gbps}, mesh: null, devices_per_server: 32, "
      "device: {copy: unlimited}, expansion: {AI-CPU: {per_task: 3ns}}}");
  EXPECT_EQ(chip.nic.bandwidth.bytes_per_second, 50e9);
  EXPECT_EQ(chip.nic.latency, base.nic.latency);
  EXPECT_EQ(chip.family, hccl::DevType::DEV_TYPE_910B);
  EXPECT_FALSE(chip.mesh);
  EXPECT_EQ(chip.max_devices_per_server, 32);
  EXPECT_EQ(chip.device.copy, Bandwidth::Unlimited());
  EXPECT_EQ(chip.expansion[static_cast<size_t>(hccl::Expansion::kAiCpu)].per_task.ps, 3000);
}

TEST(Chip, FilesBuildOnEachOther) {
  const Sandbox box;
  box.Write("chips/slow.yaml", "base: ideal\nnic: {bandwidth: 1GB/s, latency: 9us}\n");
  const ChipProfile chip = LoadChip(box.Write("chips/mine.yaml", "base: slow.yaml\nnic: {latency: 2us}\n"));
  EXPECT_EQ(chip.nic.bandwidth.bytes_per_second, 1e9);
  EXPECT_EQ(chip.nic.latency, Duration::Microseconds(2));
  EXPECT_THAT(RefusalOf([&] { LoadChip(box.Write("loop.yaml", "base: loop.yaml")); }),
              HasSubstr("name itself"));
  EXPECT_THAT(RefusalOf([&] { LoadChip(box.Write("bad.yaml", "base: a2\nnic:\n  latency: 2\n")); }),
              HasSubstr("bad.yaml:3: nic.latency: '2' has no unit"));
}

TEST(Chip, RefusesWhatCannotBe) {
  for (const auto& each : {std::pair("{base: a2, nic: {bandwith: 1Gbps}}", "did you mean 'bandwidth'?"),
                           {"{base: a2, nic: {bandwidth: 0Gbps}}", "above zero"},
                           {"{base: a2, nic: {bandwidth: unlimited}}", "not a number"},
                           {"{base: a2, device: {rdma_efficiency: 120%}}", "to 100%"},
                           {"{base: a2, format: 2}", "format"},
                           {"{base: ideal, mesh: {devices: 4}}", "mesh.bandwidth: missing"},
                           {"{nic: {bandwidth: 1Gbps, latency: 1us}}", "family: missing"}}) {
    EXPECT_THAT(RefusalOf([&] { ChipOf(each.first); }), HasSubstr(each.second));
  }
}

}  // namespace
}  // namespace hcclsim
