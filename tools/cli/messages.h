#pragma once

#include <algorithm>
#include <cctype>
#include <iostream>
#include <string_view>
#include <vector>

#include "tools/cli/command.h"
#include "tools/report/format.h"
#include "tools/scenario/scenario.h"
#include "tools/workload/result.h"

namespace hcclsim {

inline void WriteWarnings(const Scenario& scenario, std::string_view command) {
  for (const std::string& warning : scenario.warnings) std::cerr << "hcclsim: warning: " << warning << '\n';
  if (const Field sweep = scenario.document["sweep"]) {
    std::cerr << "hcclsim: note: " << sweep.Place() << ": `" << command
              << "` leaves this out, and runs the scenario's own values\n";
  }
}

inline void WriteErrors(const std::vector<Failure>& errors) {
  for (const Failure& error : errors)
    std::cerr << "hcclsim: " << Title(error) << ": " << error.message << '\n';
}

// For a result whose form has no room for it.
inline void WriteTrust(const Result& result) {
  std::cerr << "hcclsim: trust: " << result.trust.Line() << '\n';
}

// Quoted, if a shell would take it for anything but one word.
inline std::string ShellArgument(std::string_view text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=.,/:%").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  return !text.empty() && std::ranges::all_of(text, is_plain) ? std::string(text) : ShellWord(text);
}

// Each use of `flags` on the command line, after a space.
inline std::string Repeated(const Arguments& arguments, std::initializer_list<std::string> flags) {
  std::string text;
  for (const std::string& flag : flags) {
    for (const std::string& value : arguments.All(flag)) text += " " + flag + " " + ShellArgument(value);
  }
  return text;
}

}  // namespace hcclsim
