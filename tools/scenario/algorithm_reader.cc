#include "tools/scenario/algorithm_reader.h"

#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include "tools/msccl/msccl_program.h"
#include "tools/msccl/msccl_reader.h"
#include "tools/scenario/plugin_loader.h"

namespace hcclsim {

void ReadPlugins(Scenario& scenario) {
  scenario.catalog = std::make_shared<hccl::Catalog>();
  std::set<std::filesystem::path> loaded;
  for (const Field& plugin : scenario.document["plugins"].OneOrMore()) {
    const std::string path = plugin.Path();
    std::error_code unreadable;  // Loading it says so.
    if (loaded.insert(std::filesystem::canonical(path, unreadable)).second)
      plugin.Read([&](auto&) { LoadPlugin(path, *scenario.catalog); });
  }
}

Field WithPlugins(Field document, const std::vector<std::string>& paths) {
  if (paths.empty()) return document;
  std::vector<Field> plugins = document["plugins"].OneOrMore();
  for (const std::string& path : paths) plugins.push_back(Field::Literal(path, "--plugin"));
  document = document.With("plugins", Field::Absent("--plugin"));
  for (size_t index = 0; index < plugins.size(); ++index)
    document = document.With("plugins." + std::to_string(index), plugins[index]);
  return document;
}

void ReadAlgorithm(const Field& step, hccl::Call& call, Scenario& scenario) {
  call.catalog = scenario.catalog;
  for (const Field& level : step["algorithm"].OneOrMore()) {
    const std::string& name = call.algorithm.emplace_back(level.Text());
    if (!msccl::IsFileName(name) || scenario.catalog->FindProgram(name) != nullptr) continue;
    const std::string path = level.Path();
    msccl::File file = level.Read([&](auto&) { return msccl::Load(path); });
    scenario.warnings.insert(scenario.warnings.end(), file.warnings.begin(), file.warnings.end());
    scenario.catalog->Add(msccl::ProgramOf(std::move(file), name));
  }
  const hccl::Program* program = hccl::ProgramOf(call);
  call.in_place = step["in_place"] ? step["in_place"].Bool() : program != nullptr && !program->out_of_place;
}

}  // namespace hcclsim
