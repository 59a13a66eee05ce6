#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/report/html/json_text.h"
#include "tools/workload/result.h"

namespace hcclsim {

// Time and bus bandwidth against size. Calls of one size on one curve are averaged by their time.
class Curves {
 public:
  // Leaves out an op that failed or moved nothing.
  void Add(const std::string& name, const OpResult& op);
  JsonText ToJson() const;

 private:
  struct Point {
    std::string algorithm;
    double calls = 0;
    double seconds = 0;
    double bus_bytes = 0;
  };

  JsonText CurveToJson(const std::string& name) const;

  std::vector<std::string> names_;  // In the order of their first points.
  std::map<std::string, std::map<hccl::Bytes, Point>> points_;
};

}  // namespace hcclsim
