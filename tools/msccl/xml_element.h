#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <pugixml.hpp>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tools/scenario/spelling.h"

namespace hcclsim::msccl {

class Element;

// A parsed XML file, and the warnings about it.
class Document {
 public:
  // Throws InputError.
  explicit Document(std::string path);

  Element Root(std::string_view name);
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  friend class Element;

  uint32_t LineAt(ptrdiff_t offset) const;

  std::string path_;
  pugi::xml_document tree_;
  std::vector<ptrdiff_t> line_starts_;
  std::vector<std::string> warnings_;
  std::set<std::string> warned_;
};

// Whatever is missing or of the wrong form throws an InputError with the file, line and attribute.
class Element {
 public:
  Element(Document& document, pugi::xml_node node) : document_(&document), node_(node) {}

  uint32_t line() const { return document_->LineAt(node_.offset_debug()); }
  // Refuses an attribute that is given twice, and warns of any that is not among `known`.
  void AllowAttributes(std::initializer_list<std::string_view> known) const;
  // All children must be called `name`, or else `skipped`. Their `key` numbers them from 0, in any order.
  std::vector<Element> Children(std::string_view name, const char* key, std::string_view skipped = {}) const;

  bool Has(const char* name) const { return !node_.attribute(name).empty(); }
  std::string_view Text(const char* name, std::string_view expected) const;
  uint64_t Number(const char* name, uint64_t least, uint64_t most, std::string_view why = {}) const;
  uint32_t Count(const char* name, uint32_t least, uint32_t most, std::string_view why = {}) const {
    return static_cast<uint32_t>(Number(name, least, most, why));
  }
  bool Flag(const char* name) const { return Number(name, 0, 1) == 1; }
  // Below `end`, or -1 for none.
  std::optional<uint32_t> Index(const char* name, size_t end, std::string_view what) const;
  size_t Choice(const char* name, Words words) const;

  [[noreturn]] void Fail(std::string_view attribute, std::string_view message) const;
  // Each message is given once, at its first place.
  void Warn(std::string_view attribute, const std::string& message) const;

 private:
  std::string PlaceOf(std::string_view attribute) const;

  Document* document_;
  pugi::xml_node node_;
};

}  // namespace hcclsim::msccl
