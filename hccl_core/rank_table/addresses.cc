#include "hccl_core/rank_table/addresses.h"

#include <arpa/inet.h>

#include <array>

namespace hccl {

std::optional<std::string> ReadIp(Field field, IpFamily family) {
  const std::string text(field.raw());
  std::array<char, 16> bytes = {};
  if (text.find('\0') == std::string::npos) {
    if (family != IpFamily::kV6 && inet_pton(AF_INET, text.c_str(), bytes.data()) == 1) {
      return std::string(bytes.data(), 4);
    }
    if (family != IpFamily::kV4 && inet_pton(AF_INET6, text.c_str(), bytes.data()) == 1) {
      return std::string(bytes.data(), 16);
    }
  }
  // Indexed by IpFamily.
  constexpr std::array kForms = {"an IPv4 or IPv6 address", "an IPv4 address", "an IPv6 address"};
  field.Refuse(kForms[static_cast<size_t>(family)],
               field && field.kind() == JsonKind::kString ? kBadValue : kBadField);
  return std::nullopt;
}

void CheckPortNumbers(Field object, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (const Field port = object[key]; !IsBlank(port)) port.Whole(1, UINT16_MAX);
  }
}

void CheckPortNames(Field list, size_t max_size) {
  for (const Field port : list.List(0, max_size)) port.Text(1, 32);
}

}  // namespace hccl
