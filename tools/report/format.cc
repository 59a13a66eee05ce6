#include "tools/report/format.h"

#include <nlohmann/json.hpp>

namespace hcclsim {

std::string JsonString(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string XmlText(std::string_view text) {
  constexpr std::string_view kReplacement = "\uFFFD";
  std::string unicode = nlohmann::json::parse(JsonString(text));
  for (const std::string_view banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (size_t at = unicode.find(banned); at != std::string::npos; at = unicode.find(banned, at))
      unicode.replace(at, banned.size(), kReplacement);
  }
  std::string xml;
  for (const char letter : unicode) {
    if (std::string_view("<>&\"'\t\n\r").find(letter) != std::string_view::npos) {
      xml += "&#" + std::to_string(letter) + ';';
    } else {
      xml += static_cast<unsigned char>(letter) < ' ' ? kReplacement : std::string_view(&letter, 1);
    }
  }
  return xml;
}

std::string ShellWord(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

std::string CsvCell(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell.find_first_of("\",;\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace hcclsim
