#include "tools/report/format.h"

#include <nlohmann/json.hpp>

namespace hcclsim {

std::string JsonString(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string CsvCell(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell.find_first_of("\",;\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace hcclsim
