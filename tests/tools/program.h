#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace hcclsim {

struct ProgramOutput {
  int status = 0;
  std::string out;
  std::string err;
};

// A folder of one test's own, which goes when the test ends.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  std::string PathOf(const std::string& name) const { return root_ / name; }
  // Returns the file's path.
  std::string Write(const std::string& name, std::string_view text) const;
  std::string Read(const std::string& name) const;
  // Runs the real program in this folder. `redirections` is shell text, such as ">/dev/full".
  ProgramOutput Run(const std::vector<std::string>& arguments, const std::string& redirections = "") const;
  // Runs shell text in this folder, with the program on the PATH.
  ProgramOutput Shell(const std::string& script) const;

 private:
  std::filesystem::path root_;
};

}  // namespace hcclsim
