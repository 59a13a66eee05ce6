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
// Any text as a CSV cell that a spreadsheet will not take for a formula.
std::string CsvCell(std::string_view text);

// A further member of an object, with one item a line.
template <typename Item, typename ToJson>
void WriteJsonArray(std::ostream& out, std::string_view key, const std::vector<Item>& items,
                    const ToJson& to_json) {
  out << ",\n \"" << key << "\": [";
  for (const Item& item : items) out << (&item == items.data() ? "\n  " : ",\n  ") << to_json(item);
  out << ']';
}

}  // namespace hcclsim
