#include "tools/report/html/json_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "tools/scenario/quantity.h"

namespace hcclsim {

JsonText JsonNumber(double number) {
  return std::isfinite(number) ? fmt::format("{:.7g}", number) : kJsonNull;
}

JsonText JsonTime(const std::optional<Duration>& time) { return time ? MicrosecondsText(*time) : kJsonNull; }

JsonText JsonObject(std::initializer_list<std::pair<std::string_view, JsonText>> members) {
  JsonText text = "{";
  for (const auto& [key, value] : members) {
    text.append(text.size() == 1 ? "\"" : ",\"").append(key).append("\":").append(value);
  }
  return text + '}';
}

JsonText JsonLeast(size_t total, size_t most, const std::function<int64_t(size_t)>& key,
                   const std::function<JsonText(size_t)>& to_json) {
  std::vector<size_t> kept(total);
  std::iota(kept.begin(), kept.end(), 0);
  std::ranges::sort(kept, {}, [&](size_t item) { return std::pair(key(item), item); });
  kept.resize(std::min(total, most));
  std::ranges::sort(kept);
  return JsonObject({{"items", JsonArray(kept, to_json)}, {"total", std::to_string(total)}});
}

}  // namespace hcclsim
