#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tools/scenario/field.h"

namespace hcclsim {

inline constexpr size_t kMaxSweepPoints = 100'000;

// All that decides a sweep's points, as the user wrote it.
struct GridSource {
  std::string path;
  std::string text;                     // Of the scenario.
  std::vector<std::string> overrides;   // Of --set: `key.path=value`.
  std::vector<std::string> variations;  // Of --vary: `key.path=a,b,c`.
  std::vector<std::string> plugins;
};

// Every combination of the swept values. The last key varies fastest, and `seed` is the last.
class Grid {
 public:
  // Throws InputError.
  explicit Grid(const GridSource& source);

  size_t size() const { return size_; }
  const std::string& name() const { return name_; }
  std::vector<std::string> Keys() const;
  // Zero if the seed is not swept.
  size_t SeedCount() const;
  bool drops_expectation() const { return drops_expectation_; }

  std::vector<std::string> ValuesAt(size_t point) const;
  // Throws InputError.
  Field DocumentAt(size_t point) const;

 private:
  struct Axis {
    std::string key;
    std::string path;  // The key in a form to compare: "workload.0.bytes.".
    std::vector<Field> values;
    size_t stride = 1;

    const Field& At(size_t point) const { return values[point / stride % values.size()]; }
  };

  void AddVariation(const std::string& variation);
  void AddAxis(const std::string& key, const Field& values);

  Field base_;
  std::string name_;
  std::vector<Axis> axes_;
  std::vector<std::string> inner_overrides_;  // Of keys inside a swept value.
  size_t size_ = 1;
  bool drops_expectation_ = false;
};

}  // namespace hcclsim
