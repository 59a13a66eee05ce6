#include "tools/scenario/csv_cells.h"

#include <algorithm>

#include "tools/scenario/spelling.h"

namespace hcclsim {

std::string_view TakeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(std::min<size_t>(text.size(), text.starts_with("\r\n") ? 2 : 1));
  return line;
}

std::vector<TextLine> LinesOf(std::string_view text) {
  std::vector<TextLine> lines;
  for (size_t number = 1; !text.empty(); ++number) {
    if (const std::string_view line = TakeLine(text); !line.empty()) lines.push_back({number, line});
  }
  return lines;
}

Cells SplitCells(std::string_view line, char separator, size_t most) {
  Cells cells;
  size_t start = 0;
  bool quoted = false;
  for (size_t i = 0; i <= line.size() && cells.size() < most; ++i) {
    if (i < line.size() && line[i] == '"') quoted = !quoted;
    if (i < line.size() && (quoted || line[i] != separator)) continue;
    std::string_view cell = Trim(line.substr(start, i - start));
    if (cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"'))
      cell = Trim(cell.substr(1, cell.size() - 2));
    if (separator != ' ' || !cell.empty()) cells.push_back(cell);
    start = i + 1;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

}  // namespace hcclsim
