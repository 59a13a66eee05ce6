#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hccl {

enum class JsonKind : uint8_t { kObject, kList, kString, kNumber, kLiteral };

// JSON values in the order of the text, each with its line. Repeated keys are all kept.
struct JsonTree {
  struct Span {
    uint32_t offset = 0;
    uint32_t size = 0;
  };
  struct Node {
    JsonKind kind = JsonKind::kLiteral;
    uint32_t line = 1;
    uint32_t parent = 0;
    uint32_t position = 0;  // Among its siblings.
    uint32_t children = 0;  // The first follows this node.
    uint32_t next = 0;      // The first node that is not inside this one.
    Span key;
    Span text;
  };

  std::string_view View(Span span) const {
    return std::string_view(characters).substr(span.offset, span.size);
  }

  std::vector<Node> nodes;  // The root is first.
  std::string characters;
};

// Throws RankTableError for a text that is not JSON, or is too large or too deep.
JsonTree ParseJson(std::string_view text);

// As a JSON string.
std::string Quote(std::string_view text);

}  // namespace hccl
