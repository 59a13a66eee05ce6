#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/scenario/field.h"
#include "tools/scenario/scenario.h"

namespace hcclsim {

// All of these throw InputError. A scenario may have no workload.

// Each of `overrides` is the argument of a --set flag: `key.path=value`.
Scenario LoadScenario(const std::string& path, const std::vector<std::string>& overrides = {},
                      const std::vector<std::string>& plugins = {});
Field ApplyOverrides(Field document, const std::vector<std::string>& overrides);
Scenario ReadScenario(const Field& document);

// As Field::With, but a chip that is only named becomes the base of a key below it.
Field Override(const Field& document, std::string_view path, const Field& value);

}  // namespace hcclsim
