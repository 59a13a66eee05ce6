#pragma once

#include <array>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace hcclsim {

enum class Format : uint8_t { kTable, kJson, kCsv };

// Indexed by Format.
inline constexpr std::array<std::string_view, 3> kFormatNames = {"table", "json", "csv"};

// Any text as a JSON string, quotes included.
std::string JsonString(std::string_view text);
// A JSON array, one item a line.
template <typename Items, typename ToJson>
std::string JsonLines(const Items& items, const ToJson& to_json) {
  std::string array = "[";
  for (const auto& item : items) array += (array.size() == 1 ? "\n  " : ",\n  ") + to_json(item);
  return array + ']';
}
// Any text as XML's content or attribute value. What XML cannot hold becomes U+FFFD.
std::string XmlText(std::string_view text);
// Any text as one word of a POSIX shell.
std::string ShellWord(std::string_view text);
// Any text as a CSV cell that a spreadsheet will not take for a formula.
std::string CsvCell(std::string_view text);

// A further member of an object, with one item a line.
template <typename Item, typename ToJson>
void WriteJsonArray(std::ostream& out, std::string_view key, const std::vector<Item>& items,
                    const ToJson& to_json) {
  out << ",\n \"" << key << "\": " << JsonLines(items, to_json);
}

}  // namespace hcclsim
