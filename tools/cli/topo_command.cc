#include <algorithm>
#include <filesystem>
#include <iostream>
#include <optional>
#include <sstream>

#include "hccl_core/rank_table/rank_table.h"
#include "models/topology/topology.h"
#include "tools/cli/commands.h"
#include "tools/report/output_file.h"
#include "tools/report/topology_drawing.h"
#include "tools/report/topology_report.h"
#include "tools/scenario/scenario_reader.h"
#include "tools/scenario/text_file.h"

namespace hcclsim {
namespace {

// JSON is YAML too, so a name ending in .json does not settle it.
bool IsRankTable(const std::string& path, std::string_view text) {
  const std::string extension = LowerCase(std::filesystem::path(path).extension().string());
  if (extension == ".yaml" || extension == ".yml") return false;
  const auto has = [&](std::string_view key) { return text.find(key) != std::string_view::npos; };
  return has(R"("server_list")") || has(R"("group_list")") || has(R"("rank_list")") ||
         (extension == ".json" && !has(R"("chip")"));
}

// The chip for which HCCL takes tables of this version.
std::string UsualChip(const std::string& path, std::string_view text) {
  try {
    const std::string version = hccl::ReadRankTable(text).version;
    return version == "2.0" ? "950" : version == "1.2" ? "a3" : "a2";
  } catch (const hccl::RankTableError& error) {
    throw InputError(std::string(Trim(error.Describe(path))));
  }
}

Scenario ReadInput(const Arguments& arguments) {
  const std::string path = arguments["FILE"].Text();
  const std::string text = ReadTextFile(path, hccl::kMaxRankTableBytes);
  const Field chip = arguments["--chip"];
  Field document = Field::Absent(path);
  if (!IsRankTable(path, text)) {
    if (text.size() > kMaxYamlBytes) throw InputError(path + ": too large for a scenario");
    document = Field::Parse(text, path);
  } else if (!std::filesystem::is_regular_file(path)) {
    throw InputError(path + ": a rank table must be a regular file");
  } else {
    document = document.With("rank_table", Field::Literal(path, path));
    if (!chip) document = document.With("chip", Field::Literal(UsualChip(path, text), path));
  }
  return ReadScenario(ApplyOverrides(chip ? document.With("chip", chip) : document, arguments.All("--set")));
}

// The scenario's own table, which has ids and addresses, or else one of its placements.
hccl::RankTable TableOf(const Scenario& scenario) {
  if (const Field file = scenario.document["rank_table"]) {
    return hccl::ReadRankTable(ReadTextFile(file.Path(), hccl::kMaxRankTableBytes),
                               scenario.cluster.chip.family);
  }
  const ChipProfile& chip = scenario.cluster.chip;
  hccl::RankTable table = {.version = chip.family == hccl::DevType::DEV_TYPE_950 ? "2.0" : ""};
  for (const Placement& place : scenario.cluster.ranks) {
    table.ranks.push_back({place.superpod, place.server, place.device});
    if (chip.server_switch && chip.server_switch->spans_superpod &&
        place.superpod == table.superpod_ids.size()) {
      table.superpod_ids.push_back(std::to_string(place.superpod));
    }
  }
  return table;
}

ExitStatus Topo(const Arguments& arguments) {
  const auto format = arguments["--format"].Choice<Format>(kFormatNames);
  const Scenario scenario = ReadInput(arguments);
  for (const std::string& warning : scenario.warnings) std::cerr << "hcclsim: warning: " << warning << '\n';
  std::optional<Topology> topology;
  try {
    topology.emplace(scenario.cluster);
  } catch (const SpecError& error) {
    scenario.document.Nearest(error.key()).Fail(error.what());
  }
  const hccl::RankTable table = TableOf(scenario);
  std::ostringstream report;
  WriteTopologyReport(report, scenario.cluster, table.server_ids, *topology, format);

  std::optional<OutputFile> table_file;
  std::optional<OutputFile> drawing;
  if (const Field path = arguments["--rank-table"])
    table_file.emplace(path.Text()).stream() << hccl::WriteRankTable(table);
  if (const Field path = arguments["--dot"]) {
    WriteTopologyDrawing(drawing.emplace(path.Text()).stream(), scenario.cluster, topology->graph());
  }
  if (table_file) table_file->Commit();
  if (drawing) drawing->Commit();
  std::cout << report.view();
  return ExitStatus::kSuccess;
}

}  // namespace

Command TopoCommand() {
  return {
      "topo",
      "Show and validate a cluster: its ranks, links and bisection bandwidth",
      {{.names = "FILE", .help = "A scenario, or a rank table", .required = true},
       {"--chip", "CHIP", "The chip; for a rank table, 950 by default for version 2.0, a3 for 1.2, else a2"},
       FormatOption(),
       SetOption(),
       {"--rank-table", "FILE", "Write the cluster as a rank table"},
       {"--dot", "FILE", "Write the cluster as a Graphviz drawing"}},
      Topo};
}

}  // namespace hcclsim
