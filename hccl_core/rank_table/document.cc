#include "hccl_core/rank_table/document.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "hccl_core/types/text.h"

namespace hccl {
namespace {

constexpr size_t kMaxFaults = 10000;
constexpr size_t kMaxShown = 72;

std::string Shortened(std::string_view text, bool quoted) {
  const std::string_view start = text.substr(0, kMaxShown);
  return (quoted ? Quote(start) : std::string(start)) + (start.size() < text.size() ? "..." : "");
}

bool IsPlainKey(std::string_view key) {
  return !key.empty() && std::ranges::all_of(key, [](char c) { return c > '/' && c < '{'; });
}

}  // namespace

const JsonTree::Node& Field::node() const { return document_->tree_.nodes[index_]; }

std::string_view Field::raw() const { return *this ? document_->tree_.View(node().text) : ""; }

Field Field::operator[](std::string_view key) const {
  const JsonTree& tree = document_->tree_;
  Field found(document_, index_, key);
  for (uint32_t child = index_ + 1; child < node().next; child = tree.nodes[child].next) {
    const std::string_view name = tree.View(tree.nodes[child].key);
    if (name == key) return {document_, child};
    if (EqualIgnoringCase(name, key)) found = {document_, child};
  }
  if (found) found.Warn("its key in lower case: HCCL itself would not find it", kBadField);
  return found;
}

bool Field::IsText() const {
  if (!Is(JsonKind::kNumber)) return Is(JsonKind::kString);
  Warn("a string: HCCL itself would refuse a bare number", kBadField);
  return true;
}

std::optional<std::string_view> Field::Text(size_t min_size, size_t max_size) const {
  const bool is_text = IsText();
  if (is_text && raw().size() >= min_size && raw().size() <= max_size) return raw();
  Refuse(fmt::format("a string of {} to {} characters", min_size, max_size), is_text ? kBadValue : kBadField);
  return std::nullopt;
}

std::optional<std::string_view> Field::OneOf(std::initializer_list<std::string_view> words) const {
  const bool is_text = IsText();
  for (const std::string_view word : words) {
    if (!is_text || !EqualIgnoringCase(word, raw())) continue;
    if (word != raw()) Warn(fmt::format("{}: HCCL itself would refuse another letter case", word));
    return word;
  }
  Refuse(Alternatives(words), is_text ? kBadValue : kBadField);
  return std::nullopt;
}

std::optional<uint32_t> Field::Whole(uint32_t low, uint32_t high) const {
  const bool quoted = document_->quoted_numbers_;
  const bool well_typed = quoted ? IsText() : Is(JsonKind::kNumber);
  const std::optional<uint32_t> number = ParseWhole(raw());
  if (well_typed && number && *number >= low && *number <= high) return number;
  const std::string_view quotes = quoted ? ", in quotes" : ", without quotes";
  Refuse(fmt::format("a whole number from {} to {}{}", low, high, well_typed || !*this ? "" : quotes),
         well_typed ? kBadValue : kBadField);
  return std::nullopt;
}

void Field::ExpectCount(size_t count, std::string_view what) const {
  const bool quoted = document_->quoted_numbers_;
  const bool well_typed = quoted ? IsText() : Is(JsonKind::kNumber);
  if (well_typed && ParseWhole(raw()) == count) return;
  Refuse(fmt::format("{0}{1}{0}, {3}{2}", quoted ? "\"" : "", count,
                     Is(JsonKind::kString) && !quoted ? ", without quotes" : "", what),
         well_typed ? kBadValue : kBadField);
}

std::vector<Field> Field::List(size_t min_size, size_t max_size) const {
  std::vector<Field> items;
  if (!Is(JsonKind::kList) || size() < min_size || size() > max_size) {
    Refuse(min_size == max_size ? fmt::format("a list of {}", min_size)
                                : fmt::format("a list of {} to {} items", min_size, max_size),
           Is(JsonKind::kList) ? kBadValue : kBadField);
    return items;
  }
  items.reserve(size());
  for (uint32_t child = index_ + 1; child < node().next; child = document_->tree_.nodes[child].next) {
    items.push_back({document_, child});
  }
  return items;
}

std::vector<Field> Field::Objects(size_t min_size, size_t max_size) const {
  std::vector<Field> items = List(min_size, max_size);
  std::erase_if(items, [](const Field& item) {
    if (item.Is(JsonKind::kObject)) return false;
    item.Refuse("an object", kBadField);
    return true;
  });
  return items;
}

std::string Field::Path() const {
  const JsonTree& tree = document_->tree_;
  std::string path = *this ? "" : fmt::format(".{}", missing_key_);
  for (uint32_t index = index_; index != 0; index = tree.nodes[index].parent) {
    const JsonTree::Node& step = tree.nodes[index];
    const std::string_view key = tree.View(step.key);
    path.insert(0, tree.nodes[step.parent].kind == JsonKind::kList ? fmt::format("[{}]", step.position)
                                                                   : "." + Shortened(key, !IsPlainKey(key)));
  }
  return path.starts_with('.') ? path.substr(1) : path;
}

Finding Field::Report(std::string expected, std::string_view code) const {
  Finding finding = {
      .code = std::string(code), .path = Path(), .line = node().line, .expected = std::move(expected)};
  if (Is(JsonKind::kObject)) {
    finding.value = "an object";
  } else if (Is(JsonKind::kList)) {
    finding.value = fmt::format("a list of {}", size());
  } else if (*this) {
    finding.value = Shortened(raw(), Is(JsonKind::kString));
  }
  return finding;
}

void Field::Refuse(std::string expected, std::string_view code) const {
  auto& faults = document_->faults_;
  faults.emplace(node().line, Report(std::move(expected), code));
  if (faults.size() < kMaxFaults) return;
  const uint32_t last_line = faults.rbegin()->first;
  faults.emplace(last_line, Finding{.code = std::string(kUnreadable),
                                    .line = last_line,
                                    .value = "too faulty to check further",
                                    .expected = fmt::format("fewer than {} faults", kMaxFaults)});
  document_->Finish();
}

void Field::Warn(std::string_view expected, std::string_view code) const {
  for (Document::Warning& warning : document_->warnings_) {
    if (warning.first.expected != expected) continue;
    ++warning.others;
    return;
  }
  document_->warnings_.push_back({Report(std::string(expected), code)});
}

Document::Document(std::string_view text) : tree_(ParseJson(text)) {
  if (!Root().Is(JsonKind::kObject)) {
    Root().Refuse("a JSON object", kUnreadable);
    Finish();
  }
  RefuseRepeatedKeys();
}

void Document::RefuseRepeatedKeys() {
  std::vector<std::pair<std::string_view, uint32_t>> members;
  for (uint32_t index = 0; index < tree_.nodes.size(); ++index) {
    if (tree_.nodes[index].kind != JsonKind::kObject) continue;
    members.clear();
    for (uint32_t child = index + 1; child < tree_.nodes[index].next; child = tree_.nodes[child].next) {
      members.emplace_back(tree_.View(tree_.nodes[child].key), child);
    }
    std::ranges::sort(members);
    for (size_t i = 1; i < members.size(); ++i) {
      if (members[i].first != members[i - 1].first) continue;
      Field(this, members[i].second)
          .Refuse(fmt::format("each key once; line {} has this one too",
                              tree_.nodes[members[i - 1].second].line));
    }
  }
}

std::vector<Finding> Document::Finish() {
  std::vector<Finding> findings;
  findings.reserve(faults_.size());
  for (auto& [line, fault] : faults_) findings.push_back(std::move(fault));
  if (!findings.empty()) throw RankTableError(std::move(findings));
  for (auto& [first, others] : warnings_) {
    if (others > 0) first.expected += fmt::format(" (and {} more like it)", others);
    findings.push_back(std::move(first));
  }
  return findings;
}

}  // namespace hccl
