#pragma once

#include <string>

#include "tools/scenario/input_error.h"
#include "tools/scenario/scenario_reader.h"

namespace hcclsim {

// The message of the InputError that `action` throws.
template <typename Action>
std::string RefusalOf(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

inline Scenario ScenarioOf(const std::string& yaml) { return ReadScenario(Field::Parse(yaml, "s.yaml")); }

}  // namespace hcclsim
