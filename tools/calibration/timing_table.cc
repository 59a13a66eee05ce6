#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "tools/calibration/evidence.h"
#include "tools/scenario/csv_cells.h"

namespace hcclsim {
namespace {

constexpr size_t kMaxColumns = 256;

struct Title {
  std::string_view letters;
  std::string_view key;
  double microseconds = 1;
};

constexpr auto kTitles = std::to_array<Title>({{"collective", "collective"},
                                               {"op", "collective"},
                                               {"ranks", "ranks"},
                                               {"servers", "servers"},
                                               {"nodes", "servers"},
                                               {"dtype", "dtype"},
                                               {"datatype", "dtype"},
                                               {"bytes", "bytes"},
                                               {"sizebytes", "bytes"},
                                               {"timeus", "time_us"},
                                               {"timems", "time_ms", 1e3},
                                               {"times", "time_s", 1e6},
                                               {"devicetime", "device_time"},
                                               {"env", "env"}});

// "Time (us)" is time_us.
const Title* FindTitle(std::string_view cell) {
  std::string letters = LowerCase(cell);
  for (const std::string_view micro : {"µ", "μ"}) {
    if (const size_t at = letters.find(micro); at != std::string::npos) letters[at] = 'u';
  }
  std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
  const auto* found = std::ranges::find(kTitles, letters, &Title::letters);
  return found == kTitles.end() ? nullptr : found;
}

bool IsTime(const Title* title) { return title != nullptr && title->key.starts_with("time_"); }
bool IsSize(const Title* title) { return title != nullptr && title->key == "bytes"; }
bool IsVariable(std::string_view title) { return Fold(title).starts_with("hccl"); }

class TableReader {
 public:
  TableReader(const EvidenceFile& file, Evidence& evidence) : file_(file), evidence_(evidence) {}

  bool Read() {
    const std::vector<TextLine> lines = LinesOf(file_.text);
    auto line = std::ranges::find_if(lines, [&](const TextLine& each) { return TakeAsHeader(each); });
    if (line == lines.end()) return false;
    CheckHeader(*line);
    while (++line != lines.end()) {
      const Cells cells = SplitCells(line->text, separator_, kMaxColumns);
      // Tables that were joined end to end repeat their header, and Markdown rules it off.
      const bool is_blank = line->text.find_first_not_of(" \t,;\"|:-`") == std::string_view::npos;
      if (!is_blank && !Trim(line->text).starts_with('#') && cells != header_) ReadRow(cells, PlaceOf(*line));
    }
    return true;
  }

 private:
  std::string PlaceOf(const TextLine& line) const { return fmt::format("{}:{}", file_.path, line.number); }

  bool TakeAsHeader(const TextLine& line) {
    return std::ranges::any_of(std::string_view(",;\t| "), [&](char separator) {
      separator_ = separator;
      header_ = SplitCells(line.text, separator, kMaxColumns);
      titles_.resize(header_.size());
      std::ranges::transform(header_, titles_.begin(), FindTitle);
      const auto known = std::ranges::count_if(titles_, [](const Title* title) { return title != nullptr; });
      const bool is_whole = std::ranges::any_of(titles_, IsTime) && std::ranges::any_of(titles_, IsSize);
      // A title above the table may well have such words in it.
      return separator == ' ' ? is_whole && std::cmp_equal(known, titles_.size()) : is_whole || known >= 3;
    });
  }

  void CheckHeader(const TextLine& line) const {
    const Field place = Field::Absent(PlaceOf(line));
    if (std::ranges::count_if(titles_, IsTime) != 1)
      place.Fail("expected one column time_us, time_ms or time_s");
    if (std::ranges::none_of(titles_, IsSize)) place.Fail("expected a column bytes");
    for (size_t column = 0; column < header_.size(); ++column) {
      const Title* title = titles_[column];
      const auto is_same = [&](const Title* other) { return other != nullptr && other->key == title->key; };
      if (title != nullptr && std::ranges::count_if(titles_, is_same) > 1)
        place.Fail(fmt::format("two columns give {}; expected one", title->key));
      if (title == nullptr && !header_[column].empty() && !IsVariable(header_[column]))
        evidence_.notes.push_back(
            fmt::format("{}: column {} is not used", place.Place(), Quote(header_[column])));
    }
  }

  // With a decimal point for a decimal comma, and without marks between thousands.
  static Field PlainNumber(const Field& cell, bool is_whole) {
    std::string text = cell.Text();
    const size_t last = text.find_last_of(",.");
    if (last == std::string::npos) return cell;
    const char mark = text[last];
    const size_t digits = std::min(text.find_first_not_of("0123456789", last + 1), text.size()) - last - 1;
    const bool could_group = digits == 3 && last + 4 == text.size() && text[0] != '0';
    const bool is_alone = text.find_first_of(",.") == last;
    if (could_group && is_alone && last <= 3 && mark == ',' && !is_whole)
      cell.Fail(Quote(text) + " has a comma that could mark decimals or thousands; expected a decimal point");
    const bool groups = could_group && (is_whole || text.find(mark) != last);
    if (groups || !is_alone) {
      // Every mark before the decimal one stands before three digits.
      const size_t end = groups ? text.size() : last;
      for (size_t at = text.find_first_of(",."); at < end; at = text.find_first_of(",.", at + 1)) {
        if (std::min(text.find_first_of(",.", at + 1), text.size()) != at + 4) return cell;
      }
      std::erase(text, groups ? mark : static_cast<char>(',' + '.' - mark));
    }
    std::ranges::replace(text, ',', '.');
    return Field::Literal(text, cell.Place());
  }

  void ReadRow(Cells cells, const std::string& place) {
    if (cells.size() > header_.size()) {
      throw InputError(
          fmt::format("{}: {} cells; expected at most the header's {}", place, cells.size(), header_.size()));
    }
    cells.resize(header_.size());
    StatedConditions stated;
    Measurement measurement;
    measurement.place = place;
    for (size_t column = 0; column < cells.size(); ++column) {
      const Title* title = titles_[column];
      const Field cell =
          Field::Literal(std::string(cells[column]), fmt::format("{}: {}", place, header_[column]));
      if (title == nullptr) {
        if (IsVariable(header_[column])) stated.SetVariable(header_[column], cell);
      } else if (title->key == "env") {
        for (const std::string_view each : SplitCells(cells[column], ' ', kMaxColumns))
          stated.Assign(Field::Literal(std::string(each), cell.Place()));
      } else if (cells[column].empty()) {
        const bool is_optional = title->key == "device_time" || file_.flags.fields.contains(title->key);
        if (!is_optional) cell.Fail("the cell is empty; expected a value");
      } else if (IsTime(title)) {
        measurement.times_us = {ReadMeasuredTime(PlainNumber(cell, false), title->microseconds)};
      } else if (IsSize(title)) {
        measurement.bytes = ReadMeasuredSize(PlainNumber(cell, true));
      } else {
        stated.Set(std::string(title->key), cell);
      }
    }
    measurement.conditions = stated.Over(file_.flags).Complete(place, file_.chip.devices_per_server);
    evidence_.measurements.push_back(std::move(measurement));
  }

  const EvidenceFile& file_;
  Evidence& evidence_;
  char separator_ = ',';
  Cells header_;
  std::vector<const Title*> titles_;  // Of each column; null if it has another.
};

}  // namespace

bool ReadTimingTable(const EvidenceFile& file, Evidence& evidence) {
  return TableReader(file, evidence).Read();
}

}  // namespace hcclsim
