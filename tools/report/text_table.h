#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace hcclsim {

struct Column {
  std::string title;
  bool numeric = false;  // Aligned to the right.
};

// Aligned columns under their titles. A column that is empty in every row is left out.
void WriteTextTable(std::ostream& out, const std::vector<Column>& columns,
                    const std::vector<std::vector<std::string>>& rows);

}  // namespace hcclsim
