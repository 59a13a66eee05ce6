#include "tools/scenario/yaml_tree.h"

#include <fmt/core.h>
#include <yaml.h>

#include <algorithm>
#include <map>
#include <new>
#include <utility>

#include "tools/scenario/input_error.h"
#include "tools/scenario/spelling.h"

namespace hcclsim {
namespace {

using Kind = YamlNode::Kind;

// An alias of a long text costs as much to read as this many bytes cost in separate values.
constexpr size_t kBytesPerValue = 64;

const char* Chars(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

bool SpellsNull(std::string_view text) {
  return text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL";
}

class TreeBuilder {
 public:
  TreeBuilder(std::string_view text, YamlSource source)
      : text_(text), source_(std::make_shared<const YamlSource>(std::move(source))) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    const void* bytes = text.empty() ? "" : text.data();
    yaml_parser_set_input_string(&parser_, static_cast<const unsigned char*>(bytes), text.size());
  }
  TreeBuilder(const TreeBuilder&) = delete;
  TreeBuilder& operator=(const TreeBuilder&) = delete;
  ~TreeBuilder() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  YamlNodePtr Build() {
    YamlNodePtr root = std::make_shared<const YamlNode>(YamlNode{.source = source_, .line = 1});
    Advance();
    while (Advance() != YAML_STREAM_END_EVENT) {
      Advance();
      YamlNodePtr document = ReadNode(1).node;
      Advance();
      if (document->kind == Kind::kNull) continue;
      if (root->kind != Kind::kNull) Fail(document->line, "a second YAML document; expected one in a file");
      root = std::move(document);
    }
    return root;
  }

 private:
  struct Subtree {
    YamlNodePtr node;
    size_t values = 0;
    size_t height = 0;
  };

  [[noreturn]] void Fail(size_t line, std::string_view message) const {
    throw InputError(fmt::format("{}: {}", YamlNode{.source = source_, .line = line}.Place(), message));
  }

  [[noreturn]] void FailSyntax() const {
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    if (parser_.error == YAML_READER_ERROR) {
      const auto line = std::ranges::count(text_.substr(0, parser_.problem_offset), '\n') + 1;
      Fail(static_cast<size_t>(line), fmt::format("not UTF-8 text: {}", parser_.problem));
    }
    const size_t line = parser_.problem_mark.line;
    std::string message = fmt::format("not valid YAML: {}", parser_.problem);
    if (parser_.context != nullptr) message += fmt::format(" {}", parser_.context);
    if (parser_.context != nullptr && parser_.context_mark.line != line && source_->is_file) {
      message += fmt::format(" that starts on line {}", parser_.context_mark.line + 1);
    }
    if (parser_.buffer.pointer != nullptr && *parser_.buffer.pointer == '\t') {
      message += "; indent with spaces, not tabs";
    }
    Fail(line + 1, message);
  }

  yaml_event_type_t Advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) FailSyntax();
    return event_.type;
  }

  void Count(size_t values, size_t depth) {
    const size_t line = event_.start_mark.line + 1;
    values_ += values;
    if (depth > kMaxYamlDepth) Fail(line, fmt::format("nested deeper than the limit of {}", kMaxYamlDepth));
    if (values_ > kMaxYamlValues) {
      Fail(line, fmt::format("more than the limit of {} values, with aliases expanded", kMaxYamlValues));
    }
  }

  // it.
  Subtree ReadNode(size_t depth) {
    YamlNode node{.source = source_, .line = event_.start_mark.line + 1};
    if (event_.type == YAML_ALIAS_EVENT) {
      const auto found = anchors_.find(Chars(event_.data.alias.anchor));
      if (found == anchors_.end()) Fail(node.line, "the alias names no anchor that is complete above it");
      Count(found->second.values, depth + found->second.height);
      return found->second;
    }
    const size_t values_before = values_;
    Count(1, depth);
    std::string anchor;
    size_t height = 0;
    if (event_.type == YAML_SCALAR_EVENT) {
      const auto& scalar = event_.data.scalar;
      anchor = Chars(scalar.anchor);
      node.text.assign(Chars(scalar.value), scalar.length);
      node.kind = scalar.plain_implicit != 0 && SpellsNull(node.text) ? Kind::kNull : Kind::kScalar;
      Count(scalar.length / kBytesPerValue, depth);
    } else {
      node.kind = event_.type == YAML_MAPPING_START_EVENT ? Kind::kMap : Kind::kList;
      anchor = Chars(node.kind == Kind::kMap ? event_.data.mapping_start.anchor
                                             : event_.data.sequence_start.anchor);
      while (Advance() != YAML_MAPPING_END_EVENT && event_.type != YAML_SEQUENCE_END_EVENT) {
        Subtree item = ReadNode(depth + 1);
        height = std::max(height, item.height + 1);
        node.items.push_back(std::move(item.node));
      }
      if (node.kind == Kind::kMap) PairUp(node);
    }
    Subtree subtree{std::make_shared<const YamlNode>(std::move(node)), values_ - values_before, height};
    if (!anchor.empty()) anchors_[anchor] = subtree;
    return subtree;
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

  std::string_view text_;
  std::shared_ptr<const YamlSource> source_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, Subtree> anchors_;
  size_t values_ = 0;
};

}  // namespace

std::string YamlNode::Place() const {
  return source->is_file ? fmt::format("{}:{}", source->name, line) : source->name;
}

YamlNodePtr ParseYaml(std::string_view text, YamlSource source) {
  return TreeBuilder(text, std::move(source)).Build();
}

}  // namespace hcclsim
