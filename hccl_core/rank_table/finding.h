#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hccl_core/types/errors.h"

namespace hccl {

inline constexpr std::string_view kUnreadable = "EI0004";
inline constexpr std::string_view kBadValue = "EI0014";
inline constexpr std::string_view kBadField = "EI0017";  // Missing, or of the wrong type.

// A fault in a rank table or topology file, or a warning about one.
struct Finding {
  std::string
      code;  // EI0004: not JSON; EI0014: a bad value; EI0017: a field is missing or of the wrong type.
  std::string path;  // As in "server_list[0].device[3].rank_id"; empty for the file as a whole.
  uint32_t line = 1;
  uint32_t column = 0;  // Syntax errors only.
  std::string value;    // What is there, shortened if long; empty for a missing field.
  std::string expected;
};

// One line: `ranks.json:7: EI0014: server_count is "2"; expected 1, the length of server_list`.
std::string Describe(const Finding& finding, std::string_view file);

class RankTableError : public InvalidParamsException {
 public:
  explicit RankTableError(std::vector<Finding> faults);

  // In order of their lines.
  const std::vector<Finding>& faults() const { return faults_; }
  // One line for each fault.
  std::string Describe(std::string_view file) const;

 private:
  std::vector<Finding> faults_;
};

}  // namespace hccl
