#include "tools/msccl/xml_element.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "tools/scenario/input_error.h"
#include "tools/scenario/text_file.h"

namespace hcclsim::msccl {
namespace {

constexpr hccl::Bytes kMaxXmlBytes = 256 * hccl::kMiB;

std::optional<uint64_t> ParseDigits(std::string_view text) {
  uint64_t number = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && stop == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace

Document::Document(std::string path) : path_(std::move(path)), line_starts_{0} {
  const std::string text = ReadTextFile(path_, kMaxXmlBytes);
  for (auto letter = text.begin(); letter != text.end(); ++letter) {
    if (*letter == '\n' || (*letter == '\r' && letter[1] != '\n'))
      line_starts_.push_back(letter - text.begin() + 1);
  }
  const pugi::xml_parse_result result =
      tree_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    throw InputError(fmt::format("{}:{}: {}; expected well-formed XML in UTF-8", path_, LineAt(result.offset),
                                 LowerCase(result.description())));
  }
}

uint32_t Document::LineAt(ptrdiff_t offset) const {
  return static_cast<uint32_t>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

Element Document::Root(std::string_view name) {
  const pugi::xml_node root = tree_.document_element();
  if (root.name() != name)
    Element(*this, root).Fail({}, fmt::format("expected <{}>, as in an MSCCL file", name));
  if (const pugi::xml_node second = root.next_sibling(); !second.empty())
    Element(*this, second).Fail({}, fmt::format("expected nothing after </{}>", name));
  return {*this, root};
}

void Element::AllowAttributes(std::initializer_list<std::string_view> known) const {
  for (const pugi::xml_attribute attribute : node_.attributes()) {
    if (std::ranges::find(known, attribute.name()) == known.end()) {
      Warn(attribute.name(), "unknown attribute, which has no effect; " +
                                 Suggest(attribute.name(), Words(known.begin(), known.size())));
    } else if (node_.attribute(attribute.name()) != attribute) {
      Fail(attribute.name(), "is given twice; expected one value");
    }
  }
}

std::vector<Element> Element::Children(std::string_view name, const char* key,
                                       std::string_view skipped) const {
  std::vector<Element> found;
  for (const pugi::xml_node node : node_.children()) {
    const Element child(*document_, node);
    if (node.type() != pugi::node_element)
      Fail({}, "holds the text " + Quote(Trim(node.value())) + "; expected elements only");
    if (node.name() == skipped) {
      child.Warn({}, "skipped, as MSCCL's runtime skips it");
    } else if (node.name() == name) {
      found.push_back(child);
    } else {
      child.Fail({}, name.empty() ? "expected no element here" : fmt::format("expected <{}>", name));
    }
  }
  std::vector<Element> ordered(found.size(), Element(*document_, {}));
  for (const Element& child : found) {
    Element& place = ordered[child.Number(key, 0, found.size() - 1, "without gaps")];
    if (!place.node_.empty())
      child.Fail(key, fmt::format("line {} has this number too; expected each once", place.line()));
    place = child;
  }
  return ordered;
}

std::string_view Element::Text(const char* name, std::string_view expected) const {
  if (!Has(name)) Fail(name, fmt::format("missing; expected {}", expected));
  return Trim(node_.attribute(name).value());
}

uint64_t Element::Number(const char* name, uint64_t least, uint64_t most, std::string_view why) const {
  const std::string_view text = Text(name, "a whole number");
  const std::optional<uint64_t> number = ParseDigits(text);
  if (!number || *number < least || *number > most) {
    Fail(name, fmt::format("found {}; expected a whole number from {} to {}{}{}", Quote(text), least, most,
                           why.empty() ? "" : ", ", why));
  }
  return *number;
}

std::optional<uint32_t> Element::Index(const char* name, size_t end, std::string_view what) const {
  if (Text(name, "a number, or -1 for none") == "-1") return std::nullopt;
  return Count(name, 0, static_cast<uint32_t>(end - 1), what);
}

size_t Element::Choice(const char* name, Words words) const {
  const std::string_view text =
      Has(name) ? Text(name, {}) : Text(name, fmt::format("{}", fmt::join(words, ", ")));
  const std::optional<size_t> index = FindWord(text, words);
  if (!index) Fail(name, fmt::format("found {}; {}", Quote(text), Suggest(text, words)));
  return *index;
}

void Element::Fail(std::string_view attribute, std::string_view message) const {
  throw InputError(fmt::format("{}: {}", PlaceOf(attribute), message));
}

void Element::Warn(std::string_view attribute, const std::string& message) const {
  constexpr size_t kMostWarnings = 20;
  if (document_->warned_.size() < kMostWarnings &&
      document_->warned_.insert(std::string(attribute) + message).second)
    document_->warnings_.push_back(fmt::format("{}: {}", PlaceOf(attribute), message));
}

std::string Element::PlaceOf(std::string_view attribute) const {
  return fmt::format("{}:{}: <{:.40}>{}{:.40}", document_->path_, line(), node_.name(),
                     attribute.empty() ? "" : " ", attribute);
}

}  // namespace hcclsim::msccl
