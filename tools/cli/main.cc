#include <cerrno>
#include <csignal>
#include <exception>
#include <iostream>
#include <new>
#include <system_error>

#include "tools/cli/command_line.h"
#include "tools/cli/commands.h"

int main(int argc, char** argv) {
  // A closed pipe or a file size limit then fails the write, which is reported, and unfinished files are
  // removed.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  try {
    const hcclsim::ExitStatus status = hcclsim::Dispatch(hcclsim::AllCommands(), argc, argv);
    if (std::cout.flush()) return static_cast<int>(status);
    std::cerr << "hcclsim: cannot write the result: " << std::generic_category().message(errno) << '\n';
  } catch (const std::bad_alloc&) {
    std::cerr << "hcclsim: this machine ran out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "hcclsim: " << error.what() << '\n';
  }
  return static_cast<int>(hcclsim::ExitStatus::kBadInput);
}
