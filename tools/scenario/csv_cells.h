#pragma once

#include <string_view>
#include <vector>

namespace hcclsim {

using Cells = std::vector<std::string_view>;

struct TextLine {
  size_t number = 0;
  std::string_view text;
};

// Removes the first line from `text`, whatever its line break.
std::string_view TakeLine(std::string_view& text);
// Those that are not empty.
std::vector<TextLine> LinesOf(std::string_view text);

// Trimmed and unquoted, without the empty cells at the end, and cut short after `most`.
Cells SplitCells(std::string_view line, char separator, size_t most);

}  // namespace hcclsim
