#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hccl_core/rank_table/finding.h"
#include "hccl_core/rank_table/json_tree.h"

namespace hccl {

class Document;

// A value in a document, or the place where one is missing. A reader that does not find what it expects
// records a fault and returns nothing, so that one pass finds every fault.
class Field {
 public:
  explicit operator bool() const { return missing_key_.empty(); }
  // `key` must outlive the result.
  Field operator[](std::string_view key) const;

  std::optional<std::string_view> Text(size_t min_size, size_t max_size) const;
  std::optional<std::string_view> OneOf(std::initializer_list<std::string_view> words) const;
  std::optional<uint32_t> Whole(uint32_t low, uint32_t high) const;
  // Checks a field that repeats what the document shows, such as the length of a list.
  void ExpectCount(size_t count, std::string_view what) const;
  std::vector<Field> List(size_t min_size, size_t max_size) const;
  // The items of a list that are objects, as all must be.
  std::vector<Field> Objects(size_t min_size, size_t max_size) const;

  // A scalar's text, unchecked.
  std::string_view raw() const;
  JsonKind kind() const { return node().kind; }
  size_t size() const { return node().children; }
  std::string Path() const;

  void Refuse(std::string expected, std::string_view code = kBadValue) const;
  // Warnings with the same text are counted, not repeated.
  void Warn(std::string_view expected, std::string_view code = kBadValue) const;

 private:
  friend class Document;

  Field(Document* document, uint32_t index, std::string_view missing_key = {})
      : document_(document), index_(index), missing_key_(missing_key) {}

  const JsonTree::Node& node() const;
  bool Is(JsonKind wanted) const { return *this && kind() == wanted; }
  // Whether this is a string, or a number that can stand for one.
  bool IsText() const;
  Finding Report(std::string expected, std::string_view code) const;

  Document* document_;
  uint32_t index_;  // If the field is missing, that of its parent.
  std::string_view missing_key_;
};

// A JSON object, with the faults and warnings found in it so far.
class Document {
 public:
  explicit Document(std::string_view text);

  Field Root() { return {this, 0}; }
  // Before version 2.0, numbers are written as strings.
  void ExpectQuotedNumbers() { quoted_numbers_ = true; }
  // Throws RankTableError if there are faults; else returns the warnings.
  std::vector<Finding> Finish();

 private:
  friend class Field;

  struct Warning {
    Finding first;
    size_t others = 0;
  };

  void RefuseRepeatedKeys();

  JsonTree tree_;
  bool quoted_numbers_ = false;
  std::multimap<uint32_t, Finding> faults_;  // By line.
  std::vector<Warning> warnings_;
};

}  // namespace hccl
