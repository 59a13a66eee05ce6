#pragma once

#include <stdexcept>

namespace hcclsim {

// A file, flag or destination that the user has to put right. The program prints it and exits with 2.
class InputError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

}  // namespace hcclsim
