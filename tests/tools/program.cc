#include "program.h"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "tools/report/format.h"

namespace hcclsim {

Sandbox::Sandbox() {
  std::string pattern = std::filesystem::temp_directory_path() / "hcclsim-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  root_ = pattern;
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string Sandbox::Write(const std::string& name, std::string_view text) const {
  std::filesystem::create_directories((root_ / name).parent_path());
  std::ofstream(root_ / name, std::ios::binary) << text;
  return PathOf(name);
}

std::string Sandbox::Read(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(root_ / name, std::ios::binary).rdbuf();
  return text.str();
}

ProgramOutput Sandbox::Run(const std::vector<std::string>& arguments, const std::string& redirections) const {
  std::string command = "exec hcclsim";
  for (const std::string& argument : arguments) command += " " + ShellWord(argument);
  return Shell(command + " " + redirections);
}

ProgramOutput Sandbox::Shell(const std::string& script) const {
  const std::string folder = std::filesystem::path(HCCLSIM_PROGRAM).parent_path();
  const int status =
      std::system(("cd " + ShellWord(root_.string()) + " || exit; export PATH=" + ShellWord(folder) +
                   ":\"$PATH\" XDG_CACHE_HOME=\"$PWD/.cache\"; exec >.out 2>.err\n" + script)
                      .c_str());
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1, .out = Read(".out"), .err = Read(".err")};
}

}  // namespace hcclsim
