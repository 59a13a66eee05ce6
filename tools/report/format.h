#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace hcclsim {

enum class Format : uint8_t { kTable, kJson, kCsv };

// Indexed by Format.
inline constexpr std::array<std::string_view, 3> kFormatNames = {"table", "json", "csv"};

// Any text as a JSON string, quotes included.
std::string JsonString(std::string_view text);
// Any text as a CSV cell that a spreadsheet will not take for a formula.
std::string CsvCell(std::string_view text);

}  // namespace hcclsim
