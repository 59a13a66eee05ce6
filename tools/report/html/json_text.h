#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "sim/units.h"

namespace hcclsim {

// A value that is already written as JSON.
using JsonText = std::string;

inline constexpr const char* kJsonNull = "null";

// To seven digits; null if it is not finite.
JsonText JsonNumber(double number);
// Exact microseconds.
JsonText JsonTime(const std::optional<Duration>& time);
JsonText JsonObject(std::initializer_list<std::pair<std::string_view, JsonText>> members);

template <typename Range, typename ToJson>
JsonText JsonArray(const Range& items, const ToJson& to_json) {
  JsonText text = "[";
  for (const auto& item : items) text.append(text.size() == 1 ? "" : ",").append(to_json(item));
  return text + ']';
}

// Of `total` items, the `most` that have the least `key`, in their own order. The total goes with them, so
// that the page can say what it left out.
JsonText JsonLeast(size_t total, size_t most, const std::function<int64_t(size_t)>& key,
                   const std::function<JsonText(size_t)>& to_json);

}  // namespace hcclsim
