#include "tools/scenario/text_file.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <string_view>
#include <system_error>
#include <utility>

#include "tools/scenario/input_error.h"
#include "tools/scenario/quantity.h"

namespace hcclsim {
namespace {

thread_local FileWatch::Listener file_listener;

}  // namespace

FileWatch::FileWatch(Listener listener) : outer_(std::exchange(file_listener, std::move(listener))) {}
FileWatch::~FileWatch() { file_listener = std::move(outer_); }

std::string ReadTextFile(const std::string& path, hccl::Bytes limit) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 64 * hccl::kKiB> block{};
  while (file) {
    file.read(block.data(), block.size());
    text.append(block.data(), static_cast<size_t>(file.gcount()));
    if (text.size() > limit) {
      throw InputError(fmt::format("{}: the file is larger than the limit of {}", path, SizeText(limit)));
    }
  }
  if (!file.eof()) {
    throw InputError(fmt::format("{}: cannot read: {}", path, std::generic_category().message(errno)));
  }
  if (constexpr std::string_view kMark = "\xEF\xBB\xBF"; text.starts_with(kMark)) text.erase(0, kMark.size());
  if (file_listener) file_listener(path, text);
  return text;
}

}  // namespace hcclsim
