#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace hcclsim {

// Where text came from. Paths in a file are relative to that file; other text has no line numbers.
struct YamlSource {
  std::string name;
  bool is_file = false;
};

struct YamlNode;
using YamlNodePtr = std::shared_ptr<const YamlNode>;

// Immutable, so that aliases and edited copies of a document share their nodes.
struct YamlNode {
  enum class Kind : uint8_t { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  std::shared_ptr<const YamlSource> source;
  size_t line = 0;
  std::string text;
  std::vector<YamlNodePtr> keys;  // A map's, one for each of `items`.
  std::vector<YamlNodePtr> items;

  // "file:line", or the name alone.
  std::string Place() const;
};

inline constexpr size_t kMaxYamlDepth = 32;
// With aliases expanded.
inline constexpr size_t kMaxYamlValues = 2'000'000;

// Resolves aliases and `<<`, and refuses repeated keys and a second document. Throws InputError.
YamlNodePtr ParseYaml(std::string_view text, YamlSource source);

}  // namespace hcclsim
