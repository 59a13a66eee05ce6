#include "tools/scenario/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace hcclsim {
namespace {

constexpr size_t kLongestQuote = 80;
constexpr size_t kMostListed = 32;

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string_view> NearestWord(std::string_view word, Words known) {
  const std::string typed = Fold(word.substr(0, kLongestQuote));
  std::optional<std::string_view> nearest;
  size_t least = std::min(typed.size(), 3 + (typed.size() / 8));
  for (const std::string_view candidate : known) {
    const std::string folded = Fold(candidate.substr(0, kLongestQuote));
    size_t distance = EditDistance(typed, folded);
    if (typed.size() > 2 && folded.find(typed) != std::string::npos) distance = std::min<size_t>(distance, 2);
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    pieces.push_back(Trim(text.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

std::string LowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::optional<size_t> FindWord(std::string_view word, Words known) {
  auto found = std::ranges::find(known, word);
  if (found == known.end()) found = std::ranges::find(known, Fold(word), Fold);
  if (found == known.end()) return std::nullopt;
  return static_cast<size_t>(found - known.begin());
}

std::string Quote(std::string_view text) {
  if (text.size() <= kLongestQuote) return fmt::format("'{}'", text);
  size_t end = kLongestQuote;
  // Not in the middle of a UTF-8 character.
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) --end;
  return fmt::format("'{}...'", text.substr(0, end));
}

std::string Suggest(std::string_view word, Words known) {
  const auto nearest = NearestWord(word, known);
  return fmt::format("{}expected one of: {}{}", nearest ? "did you mean " + Quote(*nearest) + "? " : "",
                     fmt::join(known.first(std::min(known.size(), kMostListed)), ", "),
                     known.size() > kMostListed ? ", ..." : "");
}

}  // namespace hcclsim
