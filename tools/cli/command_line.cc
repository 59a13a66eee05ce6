#include "tools/cli/command_line.h"

// CLI11 is slow to compile, so no other file includes it.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <string>

#include "tools/scenario/input_error.h"
#include "tools/scenario/spelling.h"

namespace hcclsim {
namespace {

std::string LastName(const Option& option) { return std::string(Split(option.names, ',').back()); }

void Declare(const Option& option, CLI::App& app) {
  if (option.value.empty() && option.names.starts_with('-')) {
    app.add_flag(option.names)->description(option.help)->disable_flag_override();
    return;
  }
  CLI::Option* added = app.add_option(option.names, CLI::callback_t(), option.help);
  added->type_name(option.value)->default_str(option.default_value)->required(option.required);
  if (option.names.starts_with('-')) {
    added->take_all();
  } else if (option.repeats) {
    added->expected(1, -1)->allow_extra_args();
  }
}

Arguments Collect(const Command& command, const CLI::App& app) {
  Arguments arguments;
  for (const Option& option : command.options) {
    std::vector<std::string> values = app.get_option(LastName(option))->results();
    if (values.empty() && !option.default_value.empty()) values.push_back(option.default_value);
    arguments.values[LastName(option)] = std::move(values);
  }
  return arguments;
}

[[noreturn]] void RefuseWord(const std::string& what, std::string_view word,
                             const std::vector<std::string_view>& known) {
  throw InputError("unknown " + what + " " + Quote(word) + "; " + Suggest(word, known));
}

void RefuseExtras(const Command& command, const CLI::App& app) {
  std::vector<std::string> extras = app.remaining();
  std::erase(extras, "--");
  if (extras.empty()) return;
  const std::string& extra = extras.front();
  if (!extra.starts_with('-')) {
    throw InputError("unexpected argument " + Quote(extra) + "; see `hcclsim " + command.name + " --help`");
  }
  std::vector<std::string_view> flags;
  for (const Option& option : command.options) {
    if (option.names.starts_with('-')) flags.push_back(Split(option.names, ',').back());
  }
  RefuseWord("option", Split(extra, '=').front(), flags);
}

}  // namespace

ExitStatus Dispatch(const std::vector<Command>& commands, int argc, const char* const* argv) {
  CLI::App app(HCCLSIM_DESCRIPTION, "hcclsim");
  app.set_version_flag("--version", std::string("hcclsim " HCCLSIM_VERSION));
  app.require_subcommand(0, 1)->allow_extras();
  std::vector<std::string_view> names;
  for (const Command& command : commands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.summary);
    for (const Option& option : command.options) Declare(option, *subcommand);
    names.emplace_back(command.name);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    app.exit(help);
    return ExitStatus::kSuccess;
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see --help");
  }
  if (!app.remaining().empty()) RefuseWord("command", app.remaining().front(), names);
  for (const Command& command : commands) {
    const CLI::App& parsed = *app.get_subcommand(command.name);
    if (!parsed.parsed()) continue;
    RefuseExtras(command, parsed);
    return command.run(Collect(command, parsed));
  }
  throw InputError("expected a command\n\n" + std::string(Trim(app.help())));
}

}  // namespace hcclsim
