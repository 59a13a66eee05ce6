#pragma once

#include <string_view>

namespace hcclsim {

// The files of page/ and the chart library as one page, which lacks only its data and its closing tags.
std::string_view PageTemplate();

}  // namespace hcclsim
