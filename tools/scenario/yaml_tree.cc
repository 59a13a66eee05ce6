#include "tools/scenario/yaml_tree.h"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "tools/scenario/input_error.h"
#include "tools/scenario/spelling.h"

namespace hcclsim {
namespace {

using Kind = YamlNode::Kind;

// An alias of a long text costs as much to read as this many bytes cost in separate values.
constexpr size_t kBytesPerValue = 64;

class TreeBuilder final : YAML::EventHandler {
 public:
  explicit TreeBuilder(YamlSource source) : source_(std::make_shared<const YamlSource>(std::move(source))) {}

  YamlNodePtr Build(std::string_view text) {
    root_ = std::make_shared<const YamlNode>(YamlNode{.source = source_, .line = 1});
    // yaml-cpp lets a quotation run on to the end of the text, but not across the end of a document.
    std::istringstream input(std::string(text) + "\n...\n");
    try {
      YAML::Parser parser(input);
      while (parser.HandleNextDocument(*this)) {
      }
    } catch (const YAML::Exception& error) {
      FailSyntax(error, text);
    }
    return root_;
  }

 private:
  struct Subtree {
    YamlNodePtr node;
    size_t values = 0;
    size_t height = 0;
  };
  // A list or a map whose end has not come yet.
  struct Open {
    YamlNode node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    size_t values_before = 0;
    size_t height = 0;
  };

  static size_t LineOf(const YAML::Mark& mark) { return static_cast<size_t>(std::max(mark.line, 0)) + 1; }

  [[noreturn]] void Fail(size_t line, std::string_view message) const {
    throw InputError(fmt::format("{}: {}", YamlNode{.source = source_, .line = line}.Place(), message));
  }

  [[noreturn]] void FailSyntax(const YAML::Exception& error, std::string_view text) const {
    const size_t last_line =
        static_cast<size_t>(std::ranges::count(text, '\n')) + (text.ends_with('\n') ? 0 : 1);
    const size_t line = std::min(LineOf(error.mark), last_line);
    std::string message = "not valid YAML: ";
    message += error.msg == YAML::ErrorMsg::DOC_IN_SCALAR ? "a quotation is never closed" : error.msg;
    if (!open_.empty() && open_.back().node.line != line && source_->is_file) {
      const YamlNode& inner = open_.back().node;
      message += fmt::format(", in the {} that starts on line {}", inner.kind == Kind::kMap ? "map" : "list",
                             inner.line);
    }
    if (text.find("\n\t") != std::string_view::npos) message += "; indent with spaces, not tabs";
    Fail(line, message);
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // yaml-cpp ends a document before a stray comma, and would then start one there for ever.
    if (mark.pos == std::exchange(document_start_, mark.pos))
      Fail(LineOf(mark), "not valid YAML: a stray character");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // An empty value is marked at whatever follows it; it belongs on its key's line.
    const bool is_value =
        !open_.empty() && open_.back().node.kind == Kind::kMap && open_.back().node.items.size() % 2 == 1;
    Begin(Kind::kNull, is_value ? open_.back().node.items.back()->line : LineOf(mark), anchor);
    End();
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) Fail(LineOf(mark), "the alias names no anchor that is complete above it");
    Count(LineOf(mark), found->second.values, open_.size() + 1 + found->second.height);
    Attach(found->second);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    Begin(Kind::kScalar, LineOf(mark), anchor);
    Count(LineOf(mark), value.size() / kBytesPerValue, open_.size());
    open_.back().node.text = value;
    End();
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    Begin(Kind::kList, LineOf(mark), anchor);
  }
  void OnSequenceEnd() override { End(); }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Begin(Kind::kMap, LineOf(mark), anchor);
  }
  void OnMapEnd() override {
    PairUp(open_.back().node);
    End();
  }

  void Count(size_t line, size_t values, size_t depth) {
    values_ += values;
    if (depth > kMaxYamlDepth) Fail(line, fmt::format("nested deeper than the limit of {}", kMaxYamlDepth));
    if (values_ > kMaxYamlValues) {
      Fail(line, fmt::format("more than the limit of {} values, with aliases expanded", kMaxYamlValues));
    }
  }

  void Begin(Kind kind, size_t line, YAML::anchor_t anchor) {
    open_.push_back({{.kind = kind, .source = source_, .line = line}, anchor, values_});
    Count(line, 1, open_.size());
  }

  void End() {
    Open ended = std::move(open_.back());
    open_.pop_back();
    const Subtree subtree{std::make_shared<const YamlNode>(std::move(ended.node)),
                          values_ - ended.values_before, ended.height};
    if (ended.anchor != YAML::NullAnchor) anchors_[ended.anchor] = subtree;
    Attach(subtree);
  }

  void Attach(const Subtree& subtree) {
    if (!open_.empty()) {
      open_.back().height = std::max(open_.back().height, subtree.height + 1);
      open_.back().node.items.push_back(subtree.node);
    } else if (subtree.node->kind != Kind::kNull) {
      if (root_->kind != Kind::kNull)
        Fail(subtree.node->line, "a second YAML document; expected one in a file");
      root_ = subtree.node;
    }
  }

  // Sorts a map's alternating keys and values apart.
  void PairUp(YamlNode& map) const {
    const std::vector<YamlNodePtr> flat = std::exchange(map.items, {});
    std::map<std::string_view, size_t> line_of_key;
    const auto add = [&](const YamlNodePtr& key, const YamlNodePtr& value) {
      if (!line_of_key.emplace(key->text, key->line).second) return false;
      map.keys.push_back(key);
      map.items.push_back(value);
      return true;
    };
    std::vector<YamlNodePtr> merged;
    for (size_t i = 0; i < flat.size(); i += 2) {
      const YamlNode& key = *flat[i];
      const YamlNodePtr& value = flat[i + 1];
      if (key.kind != Kind::kScalar) Fail(key.line, "expected a word as the key");
      if (key.text == "<<") {
        const auto maps = value->kind == Kind::kList ? value->items : std::vector{value};
        merged.insert(merged.end(), maps.begin(), maps.end());
      } else if (!add(flat[i], value)) {
        Fail(key.line,
             fmt::format("repeated key {}, first given on line {}", Quote(key.text), line_of_key[key.text]));
      }
    }
    for (const YamlNodePtr& other : merged) {
      if (other->kind != Kind::kMap) Fail(map.line, "expected maps after `<<`");
      for (size_t i = 0; i < other->keys.size(); ++i) add(other->keys[i], other->items[i]);
    }
  }

  std::shared_ptr<const YamlSource> source_;
  YamlNodePtr root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Subtree> anchors_;
  size_t values_ = 0;
  int document_start_ = -1;
};

}  // namespace

std::string YamlNode::Place() const {
  return source->is_file ? fmt::format("{}:{}", source->name, line) : source->name;
}

YamlNodePtr ParseYaml(std::string_view text, YamlSource source) {
  return TreeBuilder(std::move(source)).Build(text);
}

}  // namespace hcclsim
