#include "tools/report/text_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

namespace hcclsim {

void WriteTextTable(std::ostream& out, const std::vector<Column>& columns,
                    const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths(columns.size());
  std::vector<std::string> titles;
  for (size_t i = 0; i < columns.size(); ++i) {
    titles.push_back(columns[i].title);
    for (const auto& row : rows) {
      if (!row[i].empty()) widths[i] = std::max({widths[i], row[i].size(), titles[i].size()});
    }
  }
  const auto write = [&](const std::vector<std::string>& cells) {
    std::string line;
    for (size_t i = 0; i < columns.size(); ++i) {
      if (widths[i] > 0)
        line += fmt::format(fmt::runtime(columns[i].numeric ? "{:>{}}  " : "{:<{}}  "), cells[i], widths[i]);
    }
    out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  };
  write(titles);
  std::ranges::for_each(rows, write);
}

std::string RoundedMicroseconds(std::optional<Duration> time) {
  return time ? fmt::format("{:.3f}", time->InMicroseconds()) : "";
}

std::string Counted(size_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string PercentChange(Duration before, Duration after) {
  return fmt::format("{:+.1f}%", (after - before).InSeconds() / before.InSeconds() * 100);
}

}  // namespace hcclsim
