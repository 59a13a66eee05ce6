#include "tools/scenario/plugin_loader.h"

#include <dlfcn.h>
#include <elf.h>
#include <fmt/core.h>

#include <cstring>
#include <filesystem>
#include <string_view>

#include "hccl_core/plugin.h"
#include "tools/scenario/input_error.h"
#include "tools/scenario/spelling.h"
#include "tools/scenario/text_file.h"

namespace hcclsim {
namespace {

static_assert(std::string_view(HCCL_RELEASE) == HCCLSIM_VERSION, "hccl_core/plugin.h names another release");

[[noreturn]] void Refuse(const std::string& path, std::string_view complaint) {
  throw InputError(fmt::format("{}: {}", path, complaint));
}

// From the bytes, since loading the library already runs its code.
void Inspect(const std::string& path) {
  const std::string bytes = ReadTextFile(path, 512 * hccl::kMiB);
  constexpr std::string_view kMark = HCCL_PLUGIN_MARK;
  const size_t mark = bytes.find(kMark);
  if (!bytes.starts_with(ELFMAG) || mark == std::string::npos || bytes.size() < sizeof(Elf64_Ehdr))
    Refuse(path, "not a plug-in; expected a shared library with HCCL_PLUGIN(catalog) { ... }");
  Elf64_Ehdr header{};
  std::memcpy(&header, bytes.data(), sizeof(header));
  // The loader would end the process with SIGBUS.
  if (header.e_shoff > bytes.size()) Refuse(path, "the library is cut short; build it again");
  if (const std::string_view release = &bytes[mark + kMark.size()]; release != HCCL_RELEASE) {
    Refuse(path,
           fmt::format("built for release {}, and this is '{}'; build it again with this release's headers",
                       Quote(release), HCCL_RELEASE));
  }
}

}  // namespace

void LoadPlugin(const std::string& path, hccl::Catalog& catalog) {
  Inspect(path);
  // A bare name would be looked for among the system's libraries.
  void* library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, "HcclAddAlgorithms") : nullptr;
  if (entry == nullptr)
    Refuse(path, fmt::format("cannot load: {}", dlerror()));  // NOLINT(concurrency-mt-unsafe)
  const size_t before = catalog.algorithms().size() + catalog.programs().size();
  try {
    reinterpret_cast<void (*)(hccl::Catalog&)>(entry)(catalog);
  } catch (const std::exception& error) {
    Refuse(path, error.what());
  } catch (...) {
    Refuse(path, "it threw what is no std::exception");
  }
  if (catalog.algorithms().size() + catalog.programs().size() == before)
    Refuse(path, "adds no algorithm; expected catalog.Add(...) in HCCL_PLUGIN");
}

}  // namespace hcclsim
