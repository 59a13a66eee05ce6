#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "hccl_core/types/ids.h"

namespace hcclsim {

// The whole of a file or pipe, without a leading UTF-8 byte order mark. Throws InputError.
std::string ReadTextFile(const std::string& path, hccl::Bytes limit);

// While it lives, it is shown every file that its thread reads with ReadTextFile. So a study knows all that a
// result depends on, whichever reader opened it.
class FileWatch {
 public:
  using Listener = std::function<void(const std::string& path, std::string_view text)>;

  explicit FileWatch(Listener listener);
  FileWatch(const FileWatch&) = delete;
  FileWatch& operator=(const FileWatch&) = delete;
  ~FileWatch();

 private:
  Listener outer_;
};

}  // namespace hcclsim
