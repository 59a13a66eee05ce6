#include "tools/scenario/matrix_csv.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <span>

#include "tools/scenario/csv_cells.h"
#include "tools/scenario/input_error.h"
#include "tools/scenario/quantity.h"
#include "tools/scenario/spelling.h"

namespace hcclsim {
namespace {

constexpr std::string_view kDigits = "0123456789";
// Rows or columns beside the matrix itself.
constexpr size_t kMaxMargin = 64;

bool StartsAsNumber(std::string_view cell) { return cell.find_first_of("0123456789.+-") == 0; }

// The 3 of `3` or `rank3`.
std::optional<uint64_t> NumberIn(std::string_view label) {
  const std::string_view digits = label.substr(label.find_last_not_of(kDigits) + 1);
  return digits.empty() || digits.size() > 9 ? std::nullopt : std::optional(ParseInteger(digits));
}

bool CountsUp(std::span<const std::string_view> labels) {
  const auto breaks = [](std::string_view a, std::string_view b) {
    return NumberIn(b) != NumberIn(a).value_or(0) + 1;
  };
  return NumberIn(labels.front()).value_or(2) <= 1 &&
         std::ranges::adjacent_find(labels, breaks) == labels.end();
}

hccl::Bytes ParseCell(std::string_view cell) {
  if (cell.empty()) throw InputError("the cell is empty; expected a size, or 0 for none");
  if (cell.size() > 4 && cell.size() < 8 && cell[0] != '0' &&
      cell.find_first_not_of(kDigits) == cell.size() - 4 &&
      cell.find_last_not_of(kDigits) == cell.find('.')) {
    throw InputError(Quote(cell) +
                     " has a point that could mark decimals or thousands; expected digits alone");
  }
  return ParseSize(cell);
}

class MatrixReader {
 public:
  MatrixReader(std::string_view text, std::string file, size_t side) : file_(std::move(file)), side_(side) {
    if (text.find('\0') != std::string_view::npos) Fail(1, "not UTF-8 text; save the table as CSV in UTF-8");
    for (size_t number = 1; !text.empty() && lines_.size() <= side + kMaxMargin; ++number) {
      const std::string_view line = TakeLine(text);
      const size_t first = line.find_first_not_of(" \t,;\"");
      if (first != std::string_view::npos && line[first] != '#') lines_.push_back({number, line});
    }
    if (lines_.size() < side) FailRowCount();
    const std::string_view last = lines_.back().text;
    const std::string_view separators = ";\t|, ";
    const auto* found =
        std::ranges::find_if(separators, [&](char each) { return SplitCells(last, each, 64).size() > 1; });
    if (found != separators.end()) separator_ = *found;
  }

  std::vector<hccl::Bytes> Read() const {
    const std::span<const TextLine> rows = std::span(lines_).last(side_);
    for (const TextLine& line : std::span(lines_).first(lines_.size() - side_)) CheckHeading(line);
    const size_t width = CellsOf(rows.front()).size();
    std::vector<hccl::Bytes> sizes;
    Cells labels;
    for (const TextLine& row : rows) {
      const Cells cells = CellsOf(row);
      const auto margin = std::span(cells).first(cells.size() - std::min(cells.size(), side_));
      const auto filled = std::ranges::count_if(margin, [](std::string_view cell) { return !cell.empty(); });
      if (cells.size() < side_ || cells.size() != width || filled > 1) FailWidth(row, cells.size());
      if (filled == 1) labels.push_back(margin.back());
      for (size_t column = margin.size(); column < cells.size(); ++column) {
        try {
          sizes.push_back(ParseCell(cells[column]));
        } catch (const InputError& error) {
          Fail(row.number, fmt::format("column {}: {}", column + 1, error.what()));
        }
      }
    }
    if (labels.empty()) return sizes;
    // A first column of numbers that do not count the rows is one column of sizes too many.
    if (labels.size() != side_ || (StartsAsNumber(labels[0]) && !CountsUp(labels)))
      FailWidth(rows.front(), width);
    CheckOrder(labels, rows.front());
    return sizes;
  }

 private:
  Cells CellsOf(const TextLine& line) const { return SplitCells(line.text, separator_, side_ + kMaxMargin); }

  [[noreturn]] void Fail(size_t line, std::string_view message) const {
    throw InputError(fmt::format("{}:{}: {}", file_, line, message));
  }
  [[noreturn]] void FailRowCount() const {
    Fail(lines_.empty() ? 1 : lines_.back().number,
         fmt::format(
             "too {} rows; expected {} rows of sizes, one for each rank of the group, and nothing below them",
             lines_.size() < side_ ? "few" : "many", side_));
  }
  [[noreturn]] void FailWidth(const TextLine& row, size_t cells) const {
    Fail(row.number, fmt::format("{} cells; expected {} sizes in every row, one for each rank of the group",
                                 cells, side_));
  }

  void CheckHeading(const TextLine& line) const {
    const Cells cells = CellsOf(line);
    const auto columns = std::span(cells).last(std::min(cells.size(), side_));
    if (columns.size() < side_) {
      if (std::ranges::all_of(cells, StartsAsNumber)) FailWidth(line, cells.size());
      return;
    }
    if (std::ranges::all_of(columns, StartsAsNumber) && !CountsUp(columns)) FailRowCount();
    CheckOrder(columns, line);
  }

  void CheckOrder(std::span<const std::string_view> labels, const TextLine& line) const {
    const auto numbered = [](std::string_view label) { return NumberIn(label).has_value(); };
    if (std::ranges::all_of(labels, numbered) && !std::ranges::is_sorted(labels, {}, NumberIn)) {
      Fail(line.number,
           "the labels are out of order; expected rows and columns in the order of the group's ranks");
    }
  }

  std::string file_;
  size_t side_;
  std::vector<TextLine> lines_;
  char separator_ = ',';
};

}  // namespace

std::vector<hccl::Bytes> ParseMatrixCsv(std::string_view text, const std::string& file, size_t side) {
  return MatrixReader(text, file, side).Read();
}

}  // namespace hcclsim
