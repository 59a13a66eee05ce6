#include "tools/report/output_file.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <system_error>
#include <utility>

#include "tools/scenario/input_error.h"

namespace hcclsim {
namespace {

bool IsOpenAs(const struct stat& file, int descriptor) {
  struct stat open = {};
  return fstat(descriptor, &open) == 0 && open.st_dev == file.st_dev && open.st_ino == file.st_ino;
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  struct stat old = {};
  const bool exists = stat(path_.c_str(), &old) == 0;
  if (exists && IsOpenAs(old, STDOUT_FILENO)) {
    stream_ = &std::cout;
  } else if (exists && IsOpenAs(old, STDERR_FILENO)) {
    stream_ = &std::clog;
  } else if (path_.empty() || (exists && !S_ISREG(old.st_mode))) {
    file_.open(path_, std::ios::binary);
  } else {
    if (exists && access(path_.c_str(), W_OK) != 0) Fail();
    std::error_code error;
    target_ = exists ? std::filesystem::canonical(path_, error).string() : path_;
    if (error) Fail();
    draft_ = fmt::format("{}.{}.part", target_, getpid());
    file_.open(draft_, std::ios::binary);
    if (exists && file_) chmod(draft_.c_str(), old.st_mode);
  }
  if (!*stream_) Fail();
}

OutputFile::~OutputFile() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::Commit() {
  stream_->flush();
  if (file_.is_open()) file_.close();
  if (!*stream_ || (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0)) Fail();
  draft_.clear();
}

void OutputFile::Fail() const {
  throw InputError(fmt::format("{}: cannot write: {}", path_, std::generic_category().message(errno)));
}

}  // namespace hcclsim
