#include "tools/scenario/field.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <map>
#include <optional>

#include "tools/scenario/quantity.h"
#include "tools/scenario/text_file.h"
#include "tools/scenario/yaml_tree.h"

namespace hcclsim {
namespace {

using Kind = YamlNode::Kind;

YamlNodePtr Share(YamlNode node) { return std::make_shared<const YamlNode>(std::move(node)); }

YamlNodePtr NodeAt(const YamlNode& place, Kind kind, std::string text = {}) {
  return Share({.kind = kind, .source = place.source, .line = place.line, .text = std::move(text)});
}

YamlNode Origin(std::string name) {
  return {.source = std::make_shared<const YamlSource>(YamlSource{.name = std::move(name)})};
}

std::string Describe(const YamlNode& node) {
  if (node.kind == Kind::kScalar) return Quote(node.text);
  return node.kind == Kind::kList ? "a list" : "a map";
}

std::optional<size_t> FindKey(const YamlNode& map, std::string_view key) {
  std::vector<std::string_view> keys;
  keys.reserve(map.keys.size());
  for (const YamlNodePtr& each : map.keys) keys.emplace_back(each->text);
  return FindWord(key, keys);
}

std::optional<size_t> ParseIndex(std::string_view text) {
  size_t index = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), index);
  return error == std::errc() && end == text.end() ? std::optional(index) : std::nullopt;
}

// `a.0.b` and `a[0].b` alike.
std::vector<std::string> SplitPath(std::string_view path) {
  std::string dotted(path);
  std::ranges::replace(dotted, '[', '.');
  std::erase(dotted, ']');
  const std::vector<std::string_view> keys = Split(dotted, '.');
  return {keys.begin(), keys.end()};
}

YamlNodePtr Merge(const YamlNodePtr& base, const YamlNodePtr& over) {
  if (base->kind != Kind::kMap || over->kind != Kind::kMap) return over;
  YamlNode merged = *over;
  std::map<std::string, size_t> overridden;
  for (size_t i = 0; i < over->keys.size(); ++i) overridden.emplace(Fold(over->keys[i]->text), i);
  for (size_t i = 0; i < base->keys.size(); ++i) {
    if (const auto found = overridden.find(Fold(base->keys[i]->text)); found != overridden.end()) {
      merged.items[found->second] = Merge(base->items[i], over->items[found->second]);
    } else {
      merged.keys.push_back(base->keys[i]);
      merged.items.push_back(base->items[i]);
    }
  }
  return Share(std::move(merged));
}

}  // namespace

Field Field::Load(const std::string& path) { return Parse(ReadTextFile(path, kMaxYamlBytes), path); }

Field Field::Parse(std::string_view text, std::string path) {
  return {ParseYaml(text, {.name = std::move(path), .is_file = true}), ""};
}

Field Field::ParseInline(std::string_view text, std::string origin) {
  return {ParseYaml(text, {.name = std::move(origin)}), ""};
}

Field Field::Literal(std::string text, std::string origin) {
  return {NodeAt(Origin(std::move(origin)), Kind::kScalar, std::move(text)), ""};
}

Field Field::Absent(std::string origin) { return {Share(Origin(std::move(origin))), ""}; }

Field::operator bool() const { return node_->kind != Kind::kNull; }
bool Field::IsMap() const { return node_->kind == Kind::kMap; }
bool Field::IsList() const { return node_->kind == Kind::kList; }
bool Field::IsScalar() const { return node_->kind == Kind::kScalar; }

Field Field::Child(YamlNodePtr node, std::string_view key) const {
  return {std::move(node), path_.empty() ? std::string(key) : fmt::format("{}.{}", path_, key)};
}

const YamlNode& Field::AsMap() const {
  if (*this && !IsMap()) Fail("expected a map of `key: value`, found " + Describe(*node_));
  return *node_;
}

void Field::AllowKeys(Words keys) const {
  std::map<size_t, const YamlNode*> seen;
  for (const YamlNodePtr& key : AsMap().keys) {
    const auto index = FindWord(key->text, keys);
    if (!index) {
      const bool joined = key->text.find(':') != std::string::npos;
      Field(key, path_)
          .Fail(fmt::format("unknown key {}; {}", Quote(key->text),
                            joined ? "put a space after the colon" : Suggest(key->text, keys)));
    }
    if (const auto [first, is_new] = seen.emplace(*index, key.get()); !is_new) {
      Field(key, path_)
          .Fail(fmt::format("repeated key {}, first given as {} at {}", Quote(key->text),
                            Quote(first->second->text), first->second->Place()));
    }
  }
}

Field Field::operator[](std::string_view key) const {
  const auto index = FindKey(AsMap(), key);
  return Child(index ? node_->items[*index] : NodeAt(*node_, Kind::kNull), key);
}

std::vector<std::pair<std::string, Field>> Field::Entries() const {
  std::vector<std::pair<std::string, Field>> entries;
  entries.reserve(node_->keys.size());
  for (size_t i = 0; i < AsMap().keys.size(); ++i) {
    entries.emplace_back(node_->keys[i]->text, Child(node_->items[i], node_->keys[i]->text));
  }
  return entries;
}

Field Field::Nearest(std::string_view path) const {
  Field field = *this;
  for (const std::string& key : SplitPath(path)) {
    const YamlNode& node = *field.node_;
    const auto index = field.IsMap() ? FindKey(node, key) : ParseIndex(key);
    if (!index || *index >= node.items.size()) break;
    field = field.Child(node.items[*index], key);
  }
  return field;
}

std::vector<Field> Field::Items() const {
  if (*this && !IsList()) Fail("expected a list, found " + Describe(*node_));
  std::vector<Field> items;
  items.reserve(node_->items.size());
  for (const YamlNodePtr& item : node_->items) items.push_back(Child(item, std::to_string(items.size())));
  return items;
}

std::vector<Field> Field::OneOrMore() const { return IsList() || !*this ? Items() : std::vector{*this}; }

const std::string& Field::Text() const {
  if (!*this) Fail("missing; this needs a value");
  if (!IsScalar()) Fail("expected a single value, found " + Describe(*node_));
  return node_->text;
}

std::string Field::Path() const {
  if (Text().empty() || Text().find('\0') != std::string::npos) Fail("expected the name of a file");
  const YamlSource& source = *node_->source;
  return source.is_file ? (std::filesystem::path(source.name).parent_path() / Text()).string() : Text();
}

bool Field::Bool() const {
  constexpr auto kWords =
      std::to_array<std::string_view>({"false", "true", "no", "yes", "off", "on", "0", "1"});
  return Choice(kWords) % 2 == 1;
}

uint64_t Field::Integer(uint64_t least, uint64_t most) const {
  const uint64_t value = Read(ParseInteger);
  if (value < least || value > most)
    Fail(fmt::format("{} is out of range; expected {} to {}", value, least, most));
  return value;
}

double Field::Number() const { return Read(ParseNumber); }
hccl::Bytes Field::Size() const { return Read(ParseSize); }
Duration Field::Time() const { return Read(ParseTime); }
double Field::Percentage() const { return Read(ParsePercentage); }

Bandwidth Field::Rate() const {
  const Bandwidth rate = Read(ParseRate);
  if (rate == Bandwidth{}) Fail("expected a rate above zero");
  return rate;
}

size_t Field::ChoiceIndex(Words names) const {
  if (!*this) Fail("missing; " + Suggest("", names));
  const auto index = FindWord(Text(), names);
  if (!index) Fail(fmt::format("unknown value {}; {}", Quote(Text()), Suggest(Text(), names)));
  return *index;
}

Field Field::With(std::string_view path, const Field& value) const {
  const std::vector<std::string> keys = SplitPath(path);
  if (keys.size() > kMaxYamlDepth || std::ranges::any_of(keys, &std::string::empty)) {
    value.Fail(Quote(path) + " is not a key path; expected one such as workload.0.bytes");
  }
  return {Replaced(keys, value), path_};
}

YamlNodePtr Field::Replaced(std::span<const std::string> keys, const Field& value) const {
  if (keys.empty()) return value.node_;
  const std::string& key = keys.front();
  const Field blamed(value.node_, path_);
  if (IsScalar())
    blamed.Fail(fmt::format("is the single value {}, so it has no {}", Quote(Text()), Quote(key)));

  YamlNode copy = *this ? *node_ : *NodeAt(*value.node_, key == "0" ? Kind::kList : Kind::kMap);
  const size_t size = copy.items.size();
  const auto index =
      copy.kind == Kind::kMap ? FindKey(copy, key).value_or(size) : ParseIndex(key).value_or(size + 1);
  if (index > size) {
    blamed.Fail(
        fmt::format("is a list of {}; expected an index from 0 to {}, found {}", size, size, Quote(key)));
  }
  if (index == size) {
    if (copy.kind == Kind::kMap) copy.keys.push_back(NodeAt(*value.node_, Kind::kScalar, key));
    copy.items.push_back(NodeAt(*value.node_, Kind::kNull));
  }
  copy.items[index] = Child(copy.items[index], key).Replaced(keys.subspan(1), value);
  return Share(std::move(copy));
}

Field Field::MergedOver(const Field& base) const { return {Merge(base.node_, node_), path_}; }

const std::string& Field::source_name() const { return node_->source->name; }

std::string Field::Place() const { return path_.empty() ? node_->Place() : node_->Place() + ": " + path_; }

void Field::Fail(std::string_view message) const {
  throw InputError(fmt::format("{}: {}", Place(), message));
}

}  // namespace hcclsim
