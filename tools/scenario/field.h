#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hccl_core/types/ids.h"
#include "sim/units.h"
#include "tools/scenario/input_error.h"
#include "tools/scenario/spelling.h"

namespace hcclsim {

struct YamlNode;

inline constexpr hccl::Bytes kMaxYamlBytes = 16 * hccl::kMiB;

// A value in a YAML document or on the command line, which knows its file, line and key path. A key that is
// missing or null gives an absent field. Reading an absent field, or a value of the wrong form, throws an
// InputError that says where. Keys and choices match whatever their case, `-` and `_`.
class Field {
 public:
  static Field Load(const std::string& path);
  // As if `text` were the file `path`.
  static Field Parse(std::string_view text, std::string path);
  // YAML from elsewhere, such as a flag, which errors then name.
  static Field ParseInline(std::string_view text, std::string origin);
  // One value, taken as it is.
  static Field Literal(std::string text, std::string origin);
  static Field Absent(std::string origin);

  explicit operator bool() const;
  bool IsMap() const;
  bool IsList() const;
  bool IsScalar() const;
  bool IsPercentage() const { return Trim(Text()).ends_with('%'); }

  // Maps. An absent one is empty. Call AllowKeys on every map that is not read through Entries.
  void AllowKeys(Words keys) const;
  void AllowKeys(std::initializer_list<std::string_view> keys) const {
    AllowKeys(Words(keys.begin(), keys.size()));
  }
  Field operator[](std::string_view key) const;
  std::vector<std::pair<std::string, Field>> Entries() const;
  // The field at a path such as "faults.0.link", or the nearest one above it that is present.
  Field Nearest(std::string_view path) const;

  // Lists. An absent one is empty.
  std::vector<Field> Items() const;
  // A list's items, or any other value alone.
  std::vector<Field> OneOrMore() const;

  // Scalars; see quantity.h for the forms.
  const std::string& Text() const;
  // Relative to the file that holds it.
  std::string Path() const;
  bool Bool() const;
  uint64_t Integer(uint64_t least = 0, uint64_t most = std::numeric_limits<uint64_t>::max()) const;
  uint32_t Count(uint32_t least, uint32_t most) const { return static_cast<uint32_t>(Integer(least, most)); }
  double Number() const;
  hccl::Bytes Size() const;
  Bandwidth Rate() const;  // Above zero.
  Duration Time() const;
  double Percentage() const;  // As a fraction.
  // `names` is indexed by Enum.
  template <typename Enum = size_t>
  Enum Choice(Words names) const {
    return static_cast<Enum>(ChoiceIndex(names));
  }
  // Gives the text to `parse`, and adds this field's place to an InputError from it.
  template <typename Parser>
  auto Read(const Parser& parse) const {
    const std::string& text = Text();
    try {
      return parse(text);
    } catch (const InputError& error) {
      Fail(error.what());
    }
  }

  // Edited copies, in which every value keeps its own place. `path` may end one past a list, to append.
  Field With(std::string_view path, const Field& value) const;
  // Maps merge key by key; any other value, null included, replaces that of `base`.
  Field MergedOver(const Field& base) const;

  const std::string& source_name() const;
  // "file:line: key.path"
  std::string Place() const;
  [[noreturn]] void Fail(std::string_view message) const;

 private:
  Field(std::shared_ptr<const YamlNode> node, std::string path)
      : node_(std::move(node)), path_(std::move(path)) {}

  Field Child(std::shared_ptr<const YamlNode> node, std::string_view key) const;
  const YamlNode& AsMap() const;
  size_t ChoiceIndex(Words names) const;
  std::shared_ptr<const YamlNode> Replaced(std::span<const std::string> keys, const Field& value) const;

  std::shared_ptr<const YamlNode> node_;
  std::string path_;
};

}  // namespace hcclsim
