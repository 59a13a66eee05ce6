#include "hccl_core/rank_table/json_tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "hccl_core/rank_table/rank_table.h"

namespace hccl {
namespace {

constexpr size_t kMaxDepth = 32;
constexpr size_t kMaxValues = size_t{1} << 23U;

// Walks a text and leaves word of how far it got, which the parser does not tell its listener.
struct TrackedCursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return *(*last_read = at); }
  TrackedCursor& operator++() {
    ++at;
    return *this;
  }
  bool operator==(const TrackedCursor&) const = default;

  const char* at;
  const char** last_read;
};

// The parser's message without its position, and without its echo of the text, which may be any bytes.
std::string_view Reason(std::string_view message) {
  message = message.substr(0, std::min(message.find("; last read"), message.find(" parsing '")));
  message = message.substr(0, message.find("; expected"));
  const size_t dash = message.find(" - ");
  return message.substr(dash == std::string_view::npos ? message.find("] ") + 2 : dash + 3);
}

class TreeBuilder final : public nlohmann::json::json_sax_t {
 public:
  TreeBuilder(const char* begin, const char* end)
      : begin_(begin), end_(end), last_read_(begin), counted_(begin) {}

  JsonTree Build() && {
    nlohmann::json::sax_parse(TrackedCursor{begin_, &last_read_}, TrackedCursor{end_, &last_read_}, this);
    return std::move(tree_);
  }

  bool null() override { return Add(JsonKind::kLiteral, "null"); }
  bool boolean(bool value) override { return Add(JsonKind::kLiteral, value ? "true" : "false"); }
  bool number_integer(int64_t value) override { return Add(JsonKind::kNumber, std::to_string(value)); }
  bool number_unsigned(uint64_t value) override { return Add(JsonKind::kNumber, std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) override {
    return Add(JsonKind::kNumber, text);
  }
  bool string(std::string& text) override { return Add(JsonKind::kString, text); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return Open(JsonKind::kObject); }
  bool start_array(size_t /*size*/) override { return Open(JsonKind::kList); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }
  bool key(std::string& text) override {
    key_ = Keep(text);
    return true;
  }
  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    Refuse(fmt::format("not JSON ({})", Reason(error.what())),
           "plain JSON in UTF-8, without comments or trailing commas");
  }

 private:
  uint32_t Line() {
    line_ += static_cast<uint32_t>(std::count(counted_, last_read_, '\n'));
    counted_ = last_read_;
    return line_;
  }

  [[noreturn]] void Refuse(std::string value, std::string expected) {
    const std::string_view before(begin_, last_read_);
    const auto column = static_cast<uint32_t>(before.size() - (before.rfind('\n') + 1) + 1);
    throw RankTableError(
        {{std::string(kUnreadable), "", Line(), column, std::move(value), std::move(expected)}});
  }

  JsonTree::Span Keep(std::string_view text) {
    tree_.characters += text;
    return {static_cast<uint32_t>(tree_.characters.size() - text.size()), static_cast<uint32_t>(text.size())};
  }

  bool Add(JsonKind kind, std::string_view text) {
    if (tree_.nodes.size() == kMaxValues) Refuse("too large", fmt::format("at most {} values", kMaxValues));
    JsonTree::Node node = {.kind = kind, .line = Line(), .key = std::exchange(key_, {}), .text = Keep(text)};
    node.next = static_cast<uint32_t>(tree_.nodes.size() + 1);
    if (!open_.empty()) {
      node.parent = open_.back();
      node.position = tree_.nodes[node.parent].children++;
    }
    tree_.nodes.push_back(node);
    return true;
  }

  bool Open(JsonKind kind) {
    if (open_.size() == kMaxDepth) Refuse("nested too deeply", fmt::format("at most {} levels", kMaxDepth));
    Add(kind, "");
    open_.push_back(static_cast<uint32_t>(tree_.nodes.size() - 1));
    return true;
  }

  bool Close() {
    tree_.nodes[open_.back()].next = static_cast<uint32_t>(tree_.nodes.size());
    open_.pop_back();
    return true;
  }

  const char* begin_;
  const char* end_;
  const char* last_read_;
  const char* counted_;  // `line_` is the line of this character.
  uint32_t line_ = 1;
  JsonTree tree_;
  JsonTree::Span key_;
  std::vector<uint32_t> open_;
};

}  // namespace

JsonTree ParseJson(std::string_view text) {
  if (text.size() > kMaxRankTableBytes) {
    throw RankTableError({{.code = std::string(kUnreadable),
                           .value = fmt::format("{} bytes long", text.size()),
                           .expected = fmt::format("at most {} MiB", kMaxRankTableBytes / kMiB)}});
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);  // Editors do not count a BOM as a column.
  return TreeBuilder(std::to_address(text.begin()), std::to_address(text.end())).Build();
}

std::string Quote(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace hccl
