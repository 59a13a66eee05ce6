#pragma once

#include <stdexcept>
#include <string>
#include <utility>

// The values are those of HCCL's C interface.
enum HcclResult {
  HCCL_SUCCESS = 0,
  HCCL_E_PARA = 1,
  HCCL_E_PTR = 2,
  HCCL_E_MEMORY = 3,
  HCCL_E_INTERNAL = 4,
  HCCL_E_NOT_SUPPORT = 5,
  HCCL_E_NOT_FOUND = 6,
};

namespace hccl {

class HcclException : public std::runtime_error {
 public:
  HcclException(HcclResult result, const std::string& message) : runtime_error(message), result_(result) {}

  HcclResult GetErrorCode() const { return result_; }

 private:
  HcclResult result_;
};

template <HcclResult kResult>
class ExceptionFor : public HcclException {
 public:
  explicit ExceptionFor(const std::string& message) : HcclException(kResult, message) {}
};

using InvalidParamsException = ExceptionFor<HCCL_E_PARA>;
using NullPtrException = ExceptionFor<HCCL_E_PTR>;
using NotSupportException = ExceptionFor<HCCL_E_NOT_SUPPORT>;

// Marks an error as an instruction's reach for memory that it may not touch.
struct AccessError {};

template <typename Exception>
struct BadAccess : Exception, AccessError {
  using Exception::Exception;
};

}  // namespace hccl
