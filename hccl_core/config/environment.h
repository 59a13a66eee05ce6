#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hccl_core/config/settings.h"
#include "hccl_core/types/device_type.h"
#include "hccl_core/types/errors.h"

namespace hccl {

struct EnvironmentVariable {
  std::string name;
  std::string value;
};

// HCCL's error EI0001. The message holds the code, the variable, its value and what is expected.
class EnvironmentError : public InvalidParamsException {
 public:
  EnvironmentError(const EnvironmentVariable& variable, std::string_view expected);

  const std::string& variable() const { return variable_; }

 private:
  std::string variable_;
};

// Every variable that HCCL reads, with an effect here or without, sorted.
std::vector<std::string_view> KnownVariables();
bool IsKnownVariable(std::string_view name);

// Applies `variables` to the chip's defaults. Throws EnvironmentError for a bad value, and for a name that is
// repeated or not known.
Settings ParseSettings(const std::vector<EnvironmentVariable>& variables, DevType chip);

}  // namespace hccl
