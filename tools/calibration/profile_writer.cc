#include "tools/calibration/profile_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "tools/report/format.h"
#include "tools/scenario/chip_reader.h"
#include "tools/scenario/quantity.h"

namespace hcclsim {
namespace {

constexpr size_t kCommentColumn = 38;
constexpr size_t kWidth = 110;

// In quotes unless every YAML reader takes it for this very text, inside brackets too.
std::string Scalar(std::string_view text) {
  const auto is_letter = [](char each) {
    return (each >= 'a' && each <= 'z') || (each >= 'A' && each <= 'Z');
  };
  const auto is_plain = [&](char each) {
    return is_letter(each) || (each >= '0' && each <= '9') ||
           std::string_view(" _-./;'()%").find(each) != std::string_view::npos;
  };
  constexpr auto kWords =
      std::to_array<std::string_view>({"null", "true", "false", "yes", "no", "on", "off"});
  const bool plain = !text.empty() && is_letter(text[0]) && text.back() != ' ' &&
                     std::ranges::all_of(text, is_plain) && !FindWord(text, kWords);
  return plain ? std::string(text) : JsonString(text);
}

void WriteList(std::ostream& out, const std::string& start, const std::vector<std::string>& items) {
  std::string line = start + '[';
  for (const std::string& item : items) {
    if (&item != items.data()) line += ',';
    if (line.size() + item.size() + 2 > kWidth)
      out << std::exchange(line, std::string(start.size(), ' ')) << '\n';
    line += (&item == items.data() ? "" : " ") + item;
  }
  out << line << "]\n";
}

template <typename Items>
std::vector<std::string> ScalarsOf(const Items& items) {
  std::vector<std::string> scalars;
  scalars.reserve(items.size());
  for (const auto& item : items) {
    if constexpr (std::is_enum_v<typename Items::value_type>) {
      scalars.push_back(Scalar(Name(item)));
    } else {
      scalars.push_back(Scalar(item));
    }
  }
  return scalars;
}

// Leaves out what is at its default and has no source: a cost that this chip does not have.
void WriteValues(std::ostream& out, ChipProfile& chip, const ChipRecord& record) {
  const auto texts = ValueTextsOf(chip);
  const auto defaults = ValueTextsOf({});
  const std::vector<ChipParameter> parameters = ParametersOf(chip);
  std::vector<std::string_view> open;
  for (const ChipParameter& parameter : parameters) {
    const std::string& text = texts.at(parameter.key);
    const auto usual = defaults.find(parameter.key);
    const bool is_link = parameter.required || std::holds_alternative<LinkType*>(parameter.value);
    if (!is_link && usual != defaults.end() && usual->second == text &&
        !record.sources.contains(parameter.key))
      continue;
    const std::vector<std::string_view> path = Split(parameter.key, '.');
    auto depth = static_cast<size_t>(std::ranges::mismatch(open, path).in1 - open.begin());
    if (depth == 0 && path.size() > 1) out << '\n';
    for (; depth + 1 < path.size(); ++depth) out << std::string(2 * depth, ' ') << path[depth] << ":\n";
    const std::string line = fmt::format("{:{}}{}: {}", "", 2 * depth, path.back(), text);
    out << fmt::format("{:<{}} # {}\n", line, kCommentColumn, parameter.meaning);
    open = path;
  }
}

void WriteSources(std::ostream& out, ChipProfile& chip, const ChipRecord& record) {
  std::string lines;
  for (const ChipParameter& parameter : ParametersOf(chip)) {
    const auto source = record.sources.find(parameter.key);
    if (source != record.sources.end())
      lines += fmt::format("  {}: {}\n", parameter.key, Scalar(source->second));
  }
  if (!lines.empty()) out << "\n# Where each number comes from.\nsources:\n" << lines;
}

void WriteRegime(std::ostream& out, const MeasuredRegime& regime) {
  out << "\n# What the numbers were fitted to. A result outside these ranges is marked as extrapolated.\n"
      << fmt::format("measured:\n  source: {}\n  timings: {}\n  median_error: {:.1f}%\n",
                     Scalar(regime.source), regime.timings, regime.median_error * 100)
      << fmt::format("  ranks: [{}, {}]\n  servers: [{}, {}]\n  bytes: [{}, {}]\n", regime.ranks.least,
                     regime.ranks.most, regime.servers.least, regime.servers.most,
                     SizeText(regime.bytes.least), SizeText(regime.bytes.most));
  WriteList(out, "  ops: ", ScalarsOf(regime.ops));
  WriteList(out, "  expansion: ", ScalarsOf(regime.expansions));
  out << fmt::format("  host_time: {}\n", regime.host_time);
}

}  // namespace

void WriteProfile(std::ostream& out, ChipProfile chip, const ChipRecord& record) {
  out << "# A chip profile from `hcclsim calibrate`. A cost that is not listed takes no time.\n"
      << fmt::format("format: 1\nname: {}\n", Scalar(chip.name));
  if (!record.aliases.empty()) WriteList(out, "aliases: ", ScalarsOf(record.aliases));
  if (!record.description.empty()) out << "description: " << Scalar(record.description) << '\n';
  if (!record.note.empty()) out << "note: " << Scalar(record.note) << '\n';
  out << "family: " << Scalar(Name(chip.family)) << '\n';
  WriteValues(out, chip, record);
  WriteSources(out, chip, record);
  if (record.measured) WriteRegime(out, *record.measured);
}

}  // namespace hcclsim
