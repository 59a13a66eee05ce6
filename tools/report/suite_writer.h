#pragma once

#include <iosfwd>
#include <string_view>
#include <vector>

#include "tools/report/format.h"
#include "tools/study/suite.h"

namespace hcclsim {

void WriteSuite(std::ostream& out, const std::vector<SuiteCase>& cases, Format format);
void WriteJUnit(std::ostream& out, std::string_view suite, const std::vector<SuiteCase>& cases);

}  // namespace hcclsim
