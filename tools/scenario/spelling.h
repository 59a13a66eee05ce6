#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hccl_core/types/text.h"

namespace hcclsim {

using Words = std::span<const std::string_view>;

std::string_view Trim(std::string_view text);
// The trimmed pieces between separators, empty ones included.
std::vector<std::string_view> Split(std::string_view text, char separator);
std::string LowerCase(std::string_view text);

using hccl::Fold;
// An exact match wins over a folded one.
std::optional<size_t> FindWord(std::string_view word, Words known);
// The word that `word` is most likely a slip for.
std::optional<std::string_view> NearestWord(std::string_view word, Words known);

// In quotes, and cut short if it is long.
std::string Quote(std::string_view text);
// "did you mean 'x'? expected one of: x, y, z", for a word that is not among `known`.
std::string Suggest(std::string_view word, Words known);

}  // namespace hcclsim
