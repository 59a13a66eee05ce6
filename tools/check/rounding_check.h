#pragma once

#include <map>
#include <optional>
#include <vector>

#include "models/memory/real_memory.h"
#include "tools/check/findings.h"
#include "tools/check/rounding.h"

namespace hcclsim {

// Runs each reduction of floats on inputs that do round, and measures the results against exact ones. Such
// inputs can hide a missing contribution, so DataCheck runs beside it on inputs that cannot.
class RoundingCheck final : public Observer {
 public:
  explicit RoundingCheck(uint64_t seed) : seed_(seed) {}

  // Every input element of the step: one value for all ranks, or one for each index. With none they are
  // random.
  void SetInputs(Label label, std::vector<double> values) { steps_[label].values = std::move(values); }

  void OnCallStart(const CallEvent& event) override;
  void OnCallEnd(const CallEvent& event) override;
  void OnTask(const TaskEvent& event) override;

  std::optional<RoundingReport> RoundingOf(Label label) { return steps_[label].rounding; }
  // Errors beyond the bound.
  std::vector<Failure> failures() const { return findings_.failures(); }

 private:
  // high + low, with twice the digits of a double.
  struct Exact {
    double high = 0;
    double low = 0;
    double bound = 0;
  };
  struct StepState {
    std::vector<double> values;
    std::vector<Exact> exact;  // By element, for one period of the inputs.
    std::optional<RoundingReport> rounding;
  };

  double InputOf(const CallEvent& event, const StepState& step, hccl::RankId index, uint64_t element) const;
  Exact ExactOf(const CallEvent& event, const StepState& step, uint64_t element) const;
  void Measure(const CallEvent& event, StepState& step, uint64_t first_element, hccl::Bytes size);

  uint64_t seed_;
  RealMemory memory_;
  std::map<Label, StepState> steps_;
  Findings findings_;
};

}  // namespace hcclsim
