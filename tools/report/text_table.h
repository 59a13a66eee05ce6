#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/units.h"

namespace hcclsim {

struct Column {
  std::string title;
  bool numeric = false;  // Aligned to the right.
};

// Aligned columns under their titles. A column that is empty in every row is left out.
void WriteTextTable(std::ostream& out, const std::vector<Column>& columns,
                    const std::vector<std::vector<std::string>>& rows);

// To the nanosecond; empty if there is no time.
std::string RoundedMicroseconds(std::optional<Duration> time);
// "1 point", "2 points"
std::string Counted(size_t count, std::string_view thing);
// "+12.5%", for a time that was above zero.
std::string PercentChange(Duration before, Duration after);

}  // namespace hcclsim
