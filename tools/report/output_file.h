#pragma once

#include <fstream>
#include <string>

namespace hcclsim {

// A file that is replaced whole, by Commit, or not at all. Pipes, devices and the program's own standard
// streams are written as they are. Throws InputError.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  std::ostream& stream() { return *stream_; }
  void Commit();

 private:
  [[noreturn]] void Fail() const;

  std::string path_;
  std::string target_;  // `path_`, past any symbolic links.
  std::string draft_;   // Empty when writing in place.
  std::ofstream file_;
  std::ostream* stream_ = &file_;
};

}  // namespace hcclsim
