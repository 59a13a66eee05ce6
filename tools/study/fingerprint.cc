#include "tools/study/fingerprint.h"

#include <link.h>

#include <filesystem>
#include <functional>
#include <system_error>
#include <vector>

#include "sim/random.h"
#include "tools/scenario/text_file.h"

namespace hcclsim {
namespace {

constexpr hccl::Bytes kMaxFileBytes = 2 * hccl::kGiB;

}  // namespace

uint64_t HashText(std::string_view text) { return std::hash<std::string_view>()(text); }

std::optional<uint64_t> HashFile(const std::string& path) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return std::nullopt;
  try {
    return HashText(ReadTextFile(path, kMaxFileBytes));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

uint64_t HashDocument(const Field& document) {
  if (document.IsScalar()) {
    const std::string& text = document.Text();
    const bool may_be_file = !text.empty() && text.find('\0') == std::string::npos;
    return sim::HashPair(HashText(text), may_be_file ? HashText(document.Path()) : 0);
  }
  uint64_t hash = document.IsMap() ? 1 : (document.IsList() ? 2 : 3);
  if (document.IsList()) {
    for (const Field& item : document.Items()) hash = sim::HashPair(hash, HashDocument(item));
    return hash;
  }
  for (const auto& [key, value] : document.Entries())
    hash = sim::HashPair(sim::HashPair(hash, HashText(key)), HashDocument(value));
  return hash;
}

uint64_t HashProgram() {
  std::vector<std::string> files = {"/proc/self/exe"};
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* found) {
        if (std::string_view(library->dlpi_name).find("libsimgrid") != std::string_view::npos)
          static_cast<std::vector<std::string>*>(found)->emplace_back(library->dlpi_name);
        return 0;
      },
      &files);
  uint64_t hash = 0;
  for (const std::string& file : files)
    hash = sim::HashPair(hash, HashText(ReadTextFile(file, kMaxFileBytes)));
  return hash;
}

}  // namespace hcclsim
