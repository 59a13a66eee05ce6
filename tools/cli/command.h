#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tools/scenario/field.h"

namespace hcclsim {

enum class ExitStatus : uint8_t { kSuccess = 0, kFailed = 1, kBadInput = 2 };

struct Option {
  // "--trace", "-b,--minbytes", or a name in capitals for a positional argument. The last name looks it up.
  std::string names;
  // What the help calls the value, such as "FILE". Empty for a switch and for a positional argument.
  std::string value;
  std::string help;
  std::string default_value;
  bool required = false;
  // Keeps every use. Otherwise the last one counts.
  bool repeats = false;
};

// What the command line gave for a command's options.
struct Arguments {
  std::map<std::string, std::vector<std::string>, std::less<>> values;

  // Absent if it was not given and has no default. Errors in reading it name the option.
  Field operator[](const std::string& name) const {
    const std::vector<std::string>& given = values.at(name);
    return given.empty() ? Field::Absent(name) : Field::Literal(given.back(), name);
  }
  const std::vector<std::string>& All(const std::string& name) const { return values.at(name); }
};

// A subcommand. `run` writes results to std::cout and messages to std::cerr, and throws for bad input.
struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  ExitStatus (*run)(const Arguments&) = nullptr;
};

// The names in an --algorithm flag: `ring`, `mesh,nhr` or `[mesh, nhr]`.
inline std::vector<std::string> LevelsOf(std::string_view flag) {
  flag = Trim(flag);
  if (flag.starts_with('[') && flag.ends_with(']')) flag = flag.substr(1, flag.size() - 2);
  std::vector<std::string> levels;
  for (const std::string_view name : Split(flag, ',')) levels.emplace_back(name);
  return levels;
}

// Options that several commands take.
inline Option FormatOption() { return {"--format", "table|json|csv", "The form of the result", "table"}; }
inline Option SetOption() {
  return {.names = "--set", .value = "KEY.PATH=VALUE", .help = "Override a scenario key", .repeats = true};
}
inline Option PluginOption() {
  return {.names = "--plugin",
          .value = "FILE.so",
          .help = "Load a library of your own algorithms",
          .repeats = true};
}
inline Option JobsOption() { return {"-j,--jobs", "N", "Worker processes; one for each core by default"}; }
inline Option ReportOption() {
  return {"--report", "FILE.html", "Write a page of charts that opens offline"};
}
// Indexed by NetworkKind.
inline constexpr std::array<std::string_view, 2> kNetworkNames = {"flow", "simgrid"};
inline Option NetworkOption() {
  return {"--network", "flow|simgrid", "The fast flow model, or stock SimGrid to check it", "flow"};
}

}  // namespace hcclsim
