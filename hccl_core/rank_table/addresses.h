#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "hccl_core/rank_table/document.h"

namespace hccl {

enum class IpFamily : uint8_t { kAny, kV4, kV6 };

// The 4 or 16 bytes of an address.
std::optional<std::string> ReadIp(Field field, IpFamily family = IpFamily::kAny);

// Tables leave an address out, or give it as "".
inline bool IsBlank(Field field) {
  return !field || (field.kind() == JsonKind::kString && field.raw().empty());
}

// Checks those of `keys` that `object` has as port numbers.
void CheckPortNumbers(Field object, std::initializer_list<std::string_view> keys);

// Checks a version 2.0 list of physical ports, such as ["0/4", "1/5"].
void CheckPortNames(Field list, size_t max_size);

}  // namespace hccl
