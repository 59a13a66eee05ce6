#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hccl_core/types/ids.h"

namespace hcclsim {

inline constexpr hccl::Bytes kMaxMatrixBytes = 256 * hccl::kMiB;

// A square table of sizes, row by row, as a spreadsheet or a script saves it: with any usual separator, and
// with or without a title, a header and row labels. Throws an InputError that names `file` and the line.
std::vector<hccl::Bytes> ParseMatrixCsv(std::string_view text, const std::string& file, size_t side);

}  // namespace hcclsim
